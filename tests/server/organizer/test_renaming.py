"""What goes with a player whose record the organizer renames or merges."""

from collections import Counter
from functools import partial

import pytest
import trio

from loba_server.people import directory
from tests.support.club import ONE_HAND, play
from tests.support.night import (
    CODE,
    agree_to,
    back,
    finish_hand,
    game,
    guest,
    organizer,
    put_totals,
)
from tests.support.tournament import TournamentRoom


async def with_a_record(club, name):
    (peer,) = await game(club, name, bots=1, **ONE_HAND)
    await play([peer])
    await peer.do("leave")
    return peer


async def look_alikes(club, *names):
    """As an upgrade can leave them."""
    with pytest.MonkeyPatch.context() as earlier:
        earlier.setattr(directory, "name_keys", lambda name: [name])
        for name in names:
            await with_a_record(club, name)
    return await organizer(club)


async def test_a_mute_and_a_ban_go_with_the_devices(club, clock):
    olga = await organizer(club)
    loud, troll = await with_a_record(club, "Loud"), await with_a_record(club, "Troll")
    for name, penalty, to in (("Loud", "mute", "Luis"), ("Troll", "ban", "Tomás")):
        await olga.do("penalize", name=name, penalty=penalty)
        await olga.do("rename", name=name, to=to)
    await club.restart()
    assert await (await back(club, loud)).refusal("chat", text="boo") == "muted"
    assert await club.turned_away("", token=troll.token) == "banned"


@pytest.mark.parametrize("restarted", [False, True])
async def test_saved_rules_stay_their_savers(club, clock, restarted):
    olga = await organizer(club)
    ana = await with_a_record(club, "Anita")
    await ana.do("save_rules", name="ours", rules={})
    await olga.do("rename", name="anita", to="Ana")
    assert olga.last("presets")["saved"] == {"ours": "Ana"}
    if restarted:
        await club.restart()
    await (await back(club, ana)).do("delete_rules", name="ours")


async def test_the_devices_follow_in_any_case_of_any_alphabet(club, clock):
    olga = await organizer(club)
    boris = await with_a_record(club, "Борис")
    await olga.do("rename", name="борис", to="Boris")
    assert (await back(club, boris)).last("welcome")["name"] == "Boris"


async def test_somebody_with_a_similar_name_is_left_alone(club, clock):
    olga = await look_alikes(club, "Inés", "Ines")
    other = await guest(club, "Ines")
    await olga.do("rename", name="Inés", to="Agnes")
    assert (other.name, other.hung_up) == ("Ines", False)


@pytest.mark.parametrize("to", ["Dani", "Daní"])
async def test_two_places_in_a_tournament_become_one_that_plays_on(club, clock, to):
    room = await TournamentRoom.opened(club, 7, rounds=3)
    await room.step("next")
    await room.play()
    await room.peers["Dani"].do("withdraw")
    await (again := await room.enter("Daniel")).do("sign_up")
    await room.step("next")
    await room.play()
    for request in ("withdraw", "leave"):
        await again.do(request)
    await room.peers["Dani"].do("sign_up")
    await room.organizer.do("rename", name="Daniel", to=to, merge=True)
    await room.enter("Dani")
    await room.step("next")
    await room.play(until="finished")
    assert (len(room.news["standings"]), room.entry(to)["games"]) == (7, 3)


async def test_a_seat_that_was_left_before_the_deal_still_bars_a_merge_with_its_table(club, clock):
    room = await TournamentRoom.opened(club)
    await room.step("next")
    await room.play()
    await room.step("next")
    rival = next(name for name in room.peers["Dani"].names if name != "Dani")
    await room.peers["Dani"].do("leave")
    assert (
        await room.organizer.refusal("rename", name="Dani", to=rival, merge=True)
        == "played_together"
    )


async def test_two_who_sat_at_a_cleared_table_become_one_and_the_next_round_is_played(club, clock):
    room = await TournamentRoom.opened(club, 5)
    await room.step("next", "next", "hold")
    await room.organizer.do("close_table", table=1, settle=False)
    await room.organizer.do("rename", name="Eva", to="Dani", merge=True)
    await room.restart()
    await room.step("next")
    assert (room.entry("Dani")["points"], len(room.organizer.names)) == (12, 4)
    await room.play(until="finished")


@pytest.mark.parametrize("second", [("Ana", "Carla"), ("Beto", "Ana"), ("Caro", "Beto")])
async def test_two_renames_at_once_lose_no_game(club, clock, second):
    olga = await organizer(club)
    other = await guest(club, "Oscar", organizer=CODE)
    for name in ("Ana", "Beto", "Caro"):
        await with_a_record(club, name)
    async with trio.open_nursery() as nursery:
        for peer, (name, to) in ((olga, ("Ana", "Beto")), (other, second)):
            nursery.start_soon(partial(peer.ask, "rename", name=name, to=to, merge=True))
    await club.restart()
    zoe = await club.enter("Zoe")
    rows = (await zoe.fetch("get_standings"))["all_time"]
    played = Counter(row["players"][0] for row in (await zoe.fetch("list_games"))["games"])
    assert {row["name"]: row["games"] for row in rows if "·" not in row["name"]} == played
    assert played.total() == 3 and set(played) != {"Ana", "Beto", "Caro"}


async def test_a_rename_on_a_full_disk_is_not_done_at_all(club, clock):
    olga = await organizer(club)
    ana = await with_a_record(club, "Anita")
    club.let_disk_work(False)
    await olga.ask("rename", name="Anita", to="Ana")
    await club.restart()
    ana = await back(club, ana)
    names = [row["name"] for row in (await ana.fetch("get_standings"))["all_time"]]
    assert (ana.last("welcome")["name"], "Anita" in names) == ("Anita", True)


async def test_look_alikes_stay_two_and_their_merge_is_offered_if_both_have_played(club, clock):
    olga = await look_alikes(club, "Inés", "Ines", "Beto")
    (await guest(club, "Béto")).drop()
    assert (await olga.fetch("oversee"))["look_alikes"] == [["Inés", "Ines"]]
    await olga.do("rename", name="Ines", to="Inés", merge=True)
    assert (await olga.fetch("oversee"))["look_alikes"] == []
    rows = (await olga.fetch("get_standings"))["all_time"]
    assert [(row["name"], row["games"]) for row in rows if row["name"][0] == "I"] == [("Inés", 2)]


async def test_a_merge_leaves_the_old_id_in_no_column(club, clock):
    olga = await organizer(club)
    (await with_a_record(club, "Ana")).drop()
    for rival, totals in (("Beto", (0, 5)), ("Caro", (5, 0))):
        peers = await game(club, "Anita", rival)
        await finish_hand(club, peers)
        put_totals(club, totals, peers[0].table["table"])
        await agree_to("stop", *peers)
        await peers[0].do("save_rules", name=rival, rules={})
        await peers[0].do("leave")
        peers[0].drop()
        for debt in (await olga.fetch("get_standings"))["debts"]:
            await olga.do("mark_paid", **debt)
    await olga.do("penalize", name="Anita", penalty="mute")
    old = club.id_of("Anita")

    def columns_with_it():
        keys = """SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name)"""
        found = "SELECT count(*) FROM {} WHERE {} = ?"
        counts = (club.db.execute(found.format(*key), (old,)) for key in club.db.execute(keys))
        return [bool(count.fetchone()[0]) for count in counts]

    assert set(columns_with_it()) == {True}
    await olga.do("rename", name="Anita", to="Ana", merge=True)
    assert set(columns_with_it()) == {False}
    await club.restart()
    assert [table.names for table in club.tables.values()] == [("Ana", "Beto"), ("Ana", "Caro")]
