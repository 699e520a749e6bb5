"""What goes with a player whose record the organizer renames or merges."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.club import ONE_HAND, play
from tests.support.cup import Cup
from tests.support.night import back, game, guest, organizer


async def with_a_record(club, name):
    (peer,) = await game(club, name, bots=1, **ONE_HAND)
    await play([peer])
    await peer.do("leave")
    return peer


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
    olga = await organizer(club)
    (await with_a_record(club, "Inés")).drop()
    other = await guest(club, "Ines")
    await olga.do("rename", name="Inés", to="Agnes")
    assert not other.hung_up and not other.all("notice")


@pytest.mark.parametrize("to", ["Dani", "Daní"])
async def test_two_places_in_a_tournament_become_one_that_plays_on(club, clock, to):
    cup = await Cup.opened(club, 7, rounds=3)
    await cup.step("next")
    await cup.play()
    await cup.peers["Dani"].do("withdraw")
    await (again := await cup.enter("Daniel")).do("sign_up")
    await cup.step("next")
    await cup.play()
    for request in ("withdraw", "leave"):
        await again.do(request)
    await cup.peers["Dani"].do("sign_up")
    await cup.organizer.do("rename", name="Daniel", to=to, merge=True)
    await cup.step("next")
    await cup.play(until="finished")
    assert (len(cup.news["standings"]), cup.entry(to)["games"]) == (7, 3)


async def test_a_seat_that_was_left_before_the_deal_still_bars_a_rename(club, clock):
    cup = await Cup.opened(club)
    await cup.step("next")
    await cup.play()
    await cup.step("next")
    await cup.peers["Dani"].do("leave")
    assert await cup.organizer.refusal("rename", name="Dani", to="Daniel") == "name_at_table"


async def test_a_rename_while_the_database_is_locked_is_whole(club, clock):
    olga = await organizer(club)
    ana = await with_a_record(club, "Anita")
    await olga.do("get_standings")
    with closing(sqlite3.connect(club.data / "loba.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        club.disk.db.execute("PRAGMA busy_timeout = 0")
        await olga.do("rename", name="Anita", to="Ana")
        assert ana.hung_up
        assert (await back(club, ana)).last("welcome")["name"] == "Ana"
