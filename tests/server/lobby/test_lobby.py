"""Tables, seats before the start, watchers and chat."""

import pytest

from loba_common.rules import PRESETS
from loba_server.config import Presets
from tests.support.club import Peer


async def test_nothing_comes_before_hello_and_hello_comes_once(club, clock):
    assert await Peer(club).refusal("list_tables") == "hello_first"
    ana = await club.enter("Ana")
    assert await ana.refusal("hello", protocol=1, name="Eva") == "hello_twice"


async def test_a_table_is_listed_with_its_players(club, clock):
    await club.table("Ana", "Beto", bots=["easy"], seats=4, preset="argentina")
    listing = await (await club.enter("Caro")).fetch("list_tables")
    assert listing["people"] == ["Caro"]
    assert listing["tables"] == [
        {
            "table": 1,
            "players": ["Ana", "Beto", "Cuis·bot"],
            "seats": 4,
            "preset": "argentina",
            "status": "waiting",
            "totals": [],
            "hand_no": 0,
            "kept": False,
            "terms": {"stake": 0, "hints": False},
            "owners": [],
        }
    ]


async def test_a_follower_hears_each_change_and_never_the_whole_list_again(club, clock):
    follower, other = await club.enter("Caro"), await club.enter("Dani")
    await follower.do("list_tables", follow=True)
    follower.heard.clear()
    other.heard.clear()
    (ana,) = await club.game("Ana", bots=["easy"])
    await ana.do("leave")
    rows = [frame["row"] for frame in follower.all("table_listed")]
    assert [(len(row["players"]), row["status"]) for row in rows] == [
        (1, "waiting"),
        (2, "waiting"),
        (2, "playing"),
    ]
    assert [frame["here"] for frame in follower.all("presence")] == [True, False, True]
    assert follower.last("table_unlisted")["table"] == 1
    assert follower.all("tables") == other.heard == []


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"seats": 1}, "seat_count"),
        ({"seats": 6}, "seat_count"),
        ({"preset": "poker"}, "unknown_preset"),
        ({"rules": {"wolves": 1}}, "unknown_option"),
        ({"rules": {"stake": -1}}, "option_range"),
        ({"turn_seconds": 9}, "option_range"),
        ({"turn_seconds": 601}, "option_range"),
    ],
)
async def test_a_bad_table_is_not_opened(club, clock, fields, reason):
    assert await (await club.enter("Ana")).refusal("create", **fields) == reason
    assert club.rows("tables") == 0


async def test_house_presets_are_offered_and_the_default_one_is_used(club, clock):
    await club.restart(presets=Presets(PRESETS | {"friday": PRESETS["argentina"]}, "friday"))
    (ana,) = await club.table("Ana", rules={"stake": 3})
    assert list(ana.last("welcome")["presets"]) == [*PRESETS, "friday"]
    assert ana.last("welcome")["default_preset"] == ana.table["preset"] == "friday"
    assert (ana.table["rules"]["ace"], ana.table["rules"]["stake"]) == ("both", 3)


async def test_leaving_a_waiting_table_and_joining_again_gives_one_seat(club, clock):
    ana, beto, caro = await club.table("Ana", "Beto", "Caro")
    await beto.do("leave")
    assert (ana.names, caro.seat) == (["Ana", "Caro"], 1)
    await beto.do("join", table=1)
    assert await beto.refusal("join", table=1) == "at_a_table"
    assert (ana.names, beto.seat) == (["Ana", "Caro", "Beto"], 2)


async def test_a_table_that_is_full_started_or_missing_takes_nobody(club, clock):
    ana, _ = await club.table("Ana", "Beto", seats=2)
    await club.game("Caro", "Dani", seats=5)
    late = await club.enter("Eva")
    reasons = [await late.refusal("join", table=number) for number in (1, 2, 3)]
    assert reasons == ["table_full", "already_started", "no_such_table"]
    assert await ana.refusal("add_bot") == "table_full"
    assert await ana.refusal("create") == "at_a_table"


async def test_a_game_starts_once_with_two_or_more_and_drops_its_empty_seats(club, clock):
    (ana,) = await club.table("Ana")
    assert await ana.refusal("start") == "too_few_players"
    assert await ana.refusal("draw", source="stock") == "not_started"
    await ana.do("add_bot")
    await ana.do("start")
    assert (ana.table["seats"], ana.state["counts"]) == (2, [9, 9])
    assert await ana.refusal("start") == await ana.refusal("add_bot") == "already_started"


@pytest.mark.parametrize("type", ["add_bot", "start", "rematch", "remove", "give_seat"])
async def test_only_the_host_runs_the_table(club, clock, type):
    ana, beto = await club.table("Ana", "Beto")
    for other in (beto, await club.watcher("Caro", ana)):
        assert await other.refusal(type, seat=0, name="Caro") == "not_host"


async def test_a_watcher_is_shown_and_cannot_move(club, clock):
    ana, _ = await club.game("Ana", "Beto")
    caro = await club.watcher("Caro", ana)
    assert (ana.table["watchers"], caro.seat) == (["Caro"], None)
    assert await caro.refusal("draw", source="stock") == "not_seated"
    await caro.do("leave")
    assert ana.table["watchers"] == []
    assert await caro.refusal("leave") == "not_at_a_table"


def said(lines):
    return [(line["name"], line["text"]) for line in lines]


async def test_chat_stays_in_its_room_and_stays_text(club, clock):
    ana, beto = await club.table("Ana", "Beto")
    watcher = await club.watcher("Caro", ana)
    dani, eva = await club.enter("Dani"), await club.enter("Eva")
    await ana.do("chat", text="ho\x1bla\n\u202eche")
    await dani.do("chat", text="anyone?")
    assert await dani.refusal("chat", text=" \u200b") == "empty_chat"
    for peer in (ana, beto, watcher):
        assert said(peer.all("chat")) == [("Ana", "hola che")]
    for peer in (dani, eva):
        assert said(peer.all("chat")) == [("Dani", "anyone?")]


async def test_nobody_at_a_table_is_sent_the_lobbys_changes(club, clock):
    ana = await club.enter("Ana")
    await ana.do("list_tables", follow=True)
    await ana.do("create")
    await ana.do("list_tables", follow=True)
    ana.heard.clear()
    await club.table("Beto")
    assert ana.heard == []
