"""What the first release wrote on people's disks opens whole, and keeps its field names."""

import csv
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.support.piped_client import PipedClient
from tests.support.real_server import COMMAND, ROOT, RealServer, environment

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


def exported(root, data, out):
    command = [*COMMAND, "export", f"--data={data}", f"--out={out}"]
    subprocess.run(command, env=environment(root), check=True)
    files = {path.name: path.read_text(encoding="utf-8-sig") for path in out.iterdir()}
    return {
        name: json.loads(text) if name.endswith("json") else list(csv.reader(text.splitlines()))
        for name, text in files.items()
    }


def leaves(value, path=()):
    """Each plain value with the way to it, so that added fields and columns do not matter."""
    if not isinstance(value, dict | list):
        return {(path, value)}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, child in children for leaf in leaves(child, (*path, key))}


def test_the_export_says_all_that_it_said(release, copy, tmp_path):
    old = exported(release, copy / "server", tmp_path / "old")
    assert len(old["games.json"]) == 1
    with RealServer(copy / "server"):
        gone = leaves(old) - leaves(exported(ROOT, copy / "server", tmp_path / "new"))
    # But for the one debt, which was a bot's.
    assert {path[:-1] for path, _ in gone} == {("standings.json", "evenings", 0, "debts", 0)}
    assert "Bot 1" in {value for _, value in gone}


def field_names(folder):
    """Of the settings, the database's columns, and the JSON in them."""
    stored = {"settings": json.loads((folder / "config/loba/settings.json").read_text())}
    with closing(sqlite3.connect(folder / "server/loba.db")) as db:
        db.row_factory = lambda cursor, row: {
            column[0]: json.loads(cell) if str(cell).startswith("{") else cell
            for column, cell in zip(cursor.description, row, strict=True)
        }
        for table in ("players", "tables", "games", "moves", "results", "standings"):
            stored[table] = db.execute(f"SELECT * FROM {table}").fetchall()
    names = {tuple(key for key in path if isinstance(key, str)) for path, _ in leaves(stored)}
    # Which moves were made depends on the deal. Their fields are pinned as public classes.
    return {name for name in names if name[:2] != ("moves", "move")}


def test_the_same_night_is_stored_under_the_same_field_names(copy, house_rules, tmp_path):
    old = field_names(copy)
    assert ("games", "setup", "rules", "stake") in old
    assert old - field_names(game_night(ROOT, tmp_path / "new", house_rules).folder) == set()
