"""The options that the first release lacks never reach it."""

import re

from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer

HOUSE = 'default = "ours"\n[ours]\njoker_swap = true\nbonus_points = 25\n'
ALARM = "WARNING|Traceback|[Rr]econnect|does not know"


def test_an_old_client_plays_what_it_knows_where_the_default_is_newer(release, tmp_path):
    (house := tmp_path / "house.toml").write_text(HOUSE)
    with (
        RealServer(tmp_path / "data", f"--rules={house}") as server,
        PipedClient(tmp_path / "a", server.address, "--name=Ana", root=release) as old,
        PipedClient(tmp_path / "b", server.address, "--name=Beto") as new,
    ):
        new.type("new")
        new.until(r"You are at table 1 \(ours\)")
        for command in ("join 1", "watch 1"):
            old.type(command)
            old.until("too old.*browser")
        old.type("new sheet", "new max_hands=1", "bot easy", "start")
        old.until(r"This server has: basic, argentina\.")
        old.until(r"You are at table 2 \(basic\)")
        old.play_to_the_end()
    assert not re.search(ALARM, old.output + server.output), old.output


def test_an_old_server_is_asked_for_nothing_newer(release, tmp_path):
    with (
        RealServer(tmp_path / "data", root=release) as server,
        PipedClient(tmp_path / "a", server.address, "--name=Ana") as new,
    ):
        new.type("new sheet", "new joker_swap=yes", "new joker_swap=no stake=2")
        for line in (r"has: basic, argentina\.", "too old for 'joker_swap'", "You are at table 1"):
            new.until(line)
    assert not re.search(ALARM, new.output), new.output
