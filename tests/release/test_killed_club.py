"""A club's data, as Loba 1.0 left it when it was killed in the middle of a night, opens whole."""

import shutil
from types import SimpleNamespace

import msgspec
import pytest
import trio

from loba_common.rules import Rules
from loba_protocol.features import FEATURES
from loba_protocol.messages import parse_message
from loba_server.bots import choose
from tests.support.real_server import ROOT, RealServer
from tests.support.release import SECOND, exported, leaves
from tests.support.wire import Wire, guest

CODE = "our-own-code"
STAKED = {"max_hands": 1, "number_cards": "face", "stake": 10}
ASKED = {"get_standings": "standings", "list_games": "games", "list_tables": "tables"}


async def seated(port, *names):
    host, *others = players = [await guest(port, name, features=FEATURES) for name in names]
    await host.do("create", rules=STAKED)
    for other in others:
        await other.do("join", table=host.last("table")["table"])
    await host.do("start")
    return players


async def play(players, moves=10_000):
    rules = msgspec.convert(players[0].last("table")["rules"], Rules)
    for _ in range(moves):
        for player in players:
            await player.do("ping")
        views = {player: parse_message(player.last("state")) for player in players}
        movers = [p for p, view in views.items() if view.my_turn or view.seat in view.waiting]
        if not movers:
            return
        await movers[0].do(**msgspec.to_builtins(choose("easy", rules, views[movers[0]], ())))


async def the_club(organizer):
    shown = {}
    for request, answer in ASKED.items():
        await organizer.do(request)
        shown[answer] = organizer.last(answer)
    await organizer.do("oversee")
    overview = organizer.last("overview")
    shown["organizer"] = overview["acts"], sorted(map(str, overview["penalized"]))
    shown["tournament"] = organizer.last("tournament") | {"seconds": None}
    return shown | {"tables": shown["tables"]["tables"]}


async def hold_a_night(server):
    port = server.port
    for names in (("Inés", "Beto"), ("Ines", "Caro")):
        await play(players := await seated(port, *names))
        for player in players:
            await player.do("leave")
            await player.stream.send_eof()
            await player.last_words()
    olga = await guest(port, "Olga", organizer=CODE, features=FEATURES)
    await olga.do("save_rules", name="ours", rules={"limit": 151})
    await olga.do("penalize", name="Troll", penalty="ban")
    await olga.do("penalize", name="Beto", penalty="mute")
    await play(kept := await seated(port, "Dani", "Eva"), 3)
    await kept[0].do("propose", ending="keep")
    await kept[1].do("vote", ending="keep", agree=True)
    names = "Fede", "Gabi", "Hugo", "Juan"
    entrants = [await guest(port, name, features=FEATURES) for name in names]
    await olga.do("open_tournament", rounds=2, hands=1, rules=STAKED)
    for entrant in entrants:
        await entrant.do("sign_up")
    for moves in (10_000, 3):
        for _ in range(2):
            await olga.do("run_tournament", step="next")
        await entrants[0].do("ping")
        await play(entrants, moves)
    shown = await the_club(olga)
    # Nobody reads the archive from here on, so these are only in the journal.
    await play(in_mid_turn := await seated(port, "Karen", "Lucas"), 3)
    await play(last := await seated(port, "Mora", "Nico"))
    players = [*entrants, *in_mid_turn, *last]
    for player in players:
        await player.do("ping")
    server.kill()
    for each in (olga, *kept, *players):
        await each.stream.aclose()
    return SimpleNamespace(shown=shown, players=players, kept=kept[0], olga=olga)


@pytest.fixture(scope="module")
def night(unpacked, tmp_path_factory):
    data = tmp_path_factory.mktemp("killed")
    (data / "organizer.code").write_text(CODE)
    with RealServer(data, root=unpacked(SECOND)) as server:
        night = trio.run(hold_a_night, server)
    night.data = data
    return night


@pytest.fixture
def data(night, tmp_path):
    return shutil.copytree(night.data, tmp_path / "data")


async def back(server, player, **fields):
    return await guest(server.port, "", token=player.last("welcome")["token"], **fields)


@pytest.mark.parametrize("tail", [b"", bytes(64), b"\xff\xfe{"], ids=["clean", "zeros", "stray"])
async def test_everyone_has_what_they_were_last_shown(night, data, tail):
    first, second = data.glob("loba.journal-*")
    for journal in (first, second):
        journal.write_bytes(journal.read_bytes() + tail)
    with RealServer(data) as server:
        for player in night.players:
            assert (await back(server, player)).last("state") == player.last("state")
        olga = await back(server, night.olga, organizer=CODE)
        now, then = await the_club(olga), night.shown
        newest, *earlier = now["games"]["games"]
        assert newest["players"] == ["Mora", "Nico"]
        dealt = {"coached": False, "written": False, "unconfirmed": []}
        assert earlier == [game | dealt for game in then["games"]["games"]]
        assert len(now["tables"][:-2]) == len(then["tables"])
        assert leaves(now["tables"]) >= leaves(then["tables"])
        assert now["organizer"] == then["organizer"]
        assert leaves(now["tournament"]) >= leaves(then["tournament"])
        assert sum(debt["chips"] for debt in now["standings"]["debts"]) == 10 + 10 + 30 + 10
        assert olga.last("welcome")["saved"] == {"ours": "Olga"}
        assert list(map(sorted, olga.last("overview")["look_alikes"])) == [["Ines", "Inés"]]
        dani = await back(server, night.kept)
        await dani.do("join", table=night.kept.last("table")["table"])
        assert dani.last("state") == night.kept.last("state")
        troll, beto = await Wire.to(server.port), await guest(server.port, "Beto")
        assert (await troll.ask("hello", protocol=1, name="Troll"))["reason"] == "banned"
        assert (await beto.ask("chat", text="!"))["reason"] == "muted"
    assert not any(word in server.output for word in ("damaged", "do not fit", "Traceback"))


async def test_the_tournament_is_played_to_its_end(night, data):
    with RealServer(data) as server:
        await play(entrants := [await back(server, player) for player in night.players[:4]])
        news = entrants[0].last("tournament")
    assert (news["stage"], [entry["games"] for entry in news["standings"]]) == ("finished", [2] * 4)


def test_the_export_is_the_same_before_and_after_the_upgrade(unpacked, data, tmp_path):
    old = exported(unpacked(SECOND), data, tmp_path / "old")
    before = exported(ROOT, data, tmp_path / "before")
    with RealServer(data):
        assert exported(ROOT, data, tmp_path / "after") == before
    assert {name: len(before[name]) for name in old} == {
        name: len(rows) for name, rows in old.items()
    }
    # Ratings are worked out anew from the stored results.
    assert {path[0] for path, _ in leaves(old) - leaves(before)} == {"ratings.csv", "ratings.json"}


def test_a_copy_is_put_aside_once_and_the_old_release_opens_it(unpacked, data, tmp_path):
    old = exported(unpacked(SECOND), data, tmp_path / "old")
    for _ in range(2):
        with RealServer(data):
            pass
    (aside,) = data.glob("before-upgrade-*")
    assert exported(unpacked(SECOND), aside, tmp_path / "aside") == old
    assert not list(data.glob("loba.journal-*"))
