from collections import Counter

from tests.support.night import organizer
from tests.support.pads import about, correct, pad_of, write
from tests.support.tournament import TournamentRoom


async def enter_written_tables(room):
    olga = room.organizer
    closed = {each["pad"] for each in olga.all("pad_closed")}
    for pad in {each["pad"] for each in olga.all("pad")} - closed:
        await olga.do("pass_pad", pad=pad)
        seats = len(pad_of(olga, pad)["players"])
        await write(olga, *range(0, 10 * seats, 10), pad=pad)
        await olga.do("end_pad", **about(olga, pad))


async def recount(room):
    """Each player's games, wins and card points, from nothing but the stored results."""
    sums = Counter()
    for row in (await room.organizer.fetch("get_club", part="games"))["games"]:
        for seat in (await room.organizer.fetch("get_result", game=row["game"]))["seats"]:
            sums[seat["name"], "games"] += 1
            sums[seat["name"], "card_points"] += seat["total"]
    return sums


async def test_dealt_and_written_tables_with_a_correction_match_a_recount(club, clock):
    room = await TournamentRoom.opened(club, players=7, real_cards="some", final=False)
    await room.organizer.do("sign_up", name="Abuela")
    await room.step("next")
    for stage in ("break", "finished"):
        while room.news["stage"] != "playing":
            await room.step("next")
        await enter_written_tables(room)
        await room.play(until=stage)
    games = (await room.organizer.fetch("get_club", part="games"))["games"]
    assert sorted(row["written"] for row in games) == [False, False, True, True]

    game = next(row for row in games if row["written"])
    last, before = game["players"][-1], room.entry(game["players"][-1])["points"]
    await correct(room.organizer, game["game"], 1, 30, 20, 10, 0)
    assert room.entry(last)["points"] > before
    columns = "games", "card_points"
    table = {(row["name"], key): row[key] for row in room.news["standings"] for key in columns}
    assert table == await recount(room)


async def test_somebody_who_has_not_come_is_taken_off_and_beaten_by_all(club, clock):
    olga = await organizer(club)
    await olga.do("open_tournament", rounds=1, hands=1, real_cards="all")
    for name in ("Ana", "Beto", "Caro", "Dani"):
        await olga.do("sign_up", name=name)
    await olga.do("run_tournament", step="next")
    *came, absent = olga.last("pad")["players"]
    await olga.do("pass_pad", pad=olga.last("pad")["pad"])
    await olga.do("drop_from_pad", **about(olga), seat=3)
    await write(olga, 0, 10, 20)
    await olga.do("end_pad", **about(olga))
    points = {each["name"]: each["points"] for each in olga.last("tournament")["standings"]}
    assert points == dict(zip((*came, absent), (24, 16, 8, 0), strict=True))
