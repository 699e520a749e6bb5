"""What a release wrote on a player's disk opens whole."""

import json
import shutil
import sys
from types import SimpleNamespace

import pytest

from tests.support.piped_client import PipedClient
from tests.support.real_server import ROOT, RealServer
from tests.support.release import FIRST, exported, leaves

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the folders are Linux's")
NAME = "Ilia Peña"


def game_night(root, folder, house_rules):
    """A finished staked game, then one that is in mid-turn when the server is killed."""
    with RealServer(folder / "server", f"--rules={house_rules}", root=root) as server:
        with PipedClient(folder, server.address, root=root) as client:
            client.type(NAME, "order rank", "bell off", "lang en")
            client.type("new max_hands=1 turn_seconds=600", "bot easy", "start")
            client.play_to_the_end()
            client.type("leave", "new quick", "bot hard", "start")
            hand = client.draw()
        server.kill()
    return SimpleNamespace(folder=folder, port=server.port, hand=hand)


@pytest.fixture(scope="module")
def house_rules(release):
    return release / "docs/house-rules.toml"


@pytest.fixture(scope="module")
def old_night(release, house_rules, tmp_path_factory):
    return game_night(release, tmp_path_factory.mktemp("night"), house_rules)


@pytest.fixture
def copy(old_night, tmp_path):
    return shutil.copytree(old_night.folder, tmp_path / "copy")


def test_the_player_is_back_in_mid_turn_with_name_settings_and_record(old_night, copy, house_rules):
    settings = json.loads((copy / "config/loba/settings.json").read_text())
    server = RealServer(copy / "server", f"--rules={house_rules}")
    server.port = old_night.port
    with server, PipedClient(copy, server.address) as client:
        assert client.hand() == old_night.hand
        client.type("standings", "games", "replay 1")
        for line in (f"{NAME}: 1 game", "chips .10", "#1 .* beat", "Step 1"):
            client.until(line)
        client.type(f"discard {min(old_night.hand.split())}")
        client.until("you threw")
    assert "WARNING" not in client.output
    assert settings.items() <= json.loads((copy / "config/loba/settings.json").read_text()).items()


def test_a_solo_game_goes_on(release, tmp_path):
    with PipedClient(tmp_path, "--solo", "--bot-delay=0", root=release) as old:
        hand = old.draw()
    with PipedClient(tmp_path, "--solo") as new:
        assert new.hand() == hand


def test_the_export_says_all_that_it_said(release, copy, tmp_path):
    old = exported(release, copy / "server", tmp_path / "old")
    assert len(old["games.json"]) == 1
    with RealServer(copy / "server"):
        gone = leaves(old) - leaves(exported(ROOT, copy / "server", tmp_path / "new"))
    # But for the one debt that the first release listed, which was a bot's.
    debt = {("standings.json", "evenings", 0, "debts", 0)} if release.name == FIRST else set()
    assert {path[:-1] for path, _ in gone} == debt
