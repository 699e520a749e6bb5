"""Passers-by are forgotten, and nobody else."""

import time

from loba_server import limits
from loba_server.organizer import forgetting
from tests.support.club import ONE_HAND, play
from tests.support.tournament import TournamentRoom


def known(club):
    return {name for (name,) in club.db.execute("SELECT name FROM people")}


async def test_after_a_day_only_those_with_something_to_their_name_are_known(
    club, clock, monkeypatch
):
    room = await TournamentRoom.opened(club, 2)
    await play(played := await club.game("Played", bots=["easy"], rules=ONE_HAND))
    await played[0].do("leave")
    await club.table("Seated")
    await (await club.enter("Saver")).do("save_rules", name="ours", rules={})
    await room.organizer.do("penalize", name="Troll", penalty="ban")
    passer_by = await club.enter("Passer")
    everyone = known(club)
    await club.restart()
    await club.synced()
    assert known(club) == everyone
    tomorrow = time.time() + limits.PASSER_BY_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    await club.restart()
    await club.synced()
    assert everyone - known(club) == {"Passer"}
    assert await club.turned_away("Passer", token=passer_by.token) == "bad_token"


async def test_a_flood_of_names_does_not_pile_up(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "PASSERS_BY", 3)
    monkeypatch.setattr(forgetting, "_EVERY_NEWCOMERS", 2)
    await club.restart()
    await club.enter("Stays")
    for number in range(20, 50):
        (await club.enter(f"Guest {number}")).drop()
        await club.synced()
    assert {"Stays", "Guest 49"} <= known(club) and len(known(club)) <= 10
