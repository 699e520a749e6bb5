import csv
import json
import shutil
import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import pytest
import trio
from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from loba_server import cli
from loba_server.club import ratings, results
from loba_server.club.ladder import Ladder
from tests.support.club import ONE_HAND, open_club, play
from tests.support.real_server import environment
from tests.support.tournament import TournamentRoom, finished


def ladder_of(*games):
    ladder = Ladder()
    for game in games:
        ladder.count(game)
    return ladder


def store(club, *games):
    """Their people are given by name."""
    people = club.server.people
    for game in games:
        ids = [(people.find(p.name) or people.add(p.name)).id for p in game.players]
        players = (replace(p, person=id) for p, id in zip(game.players, ids, strict=True))
        club.database.write_with(results.store, replace(game, players=tuple(players)))


def shown(ladder):
    return [(each.name, each.rating, each.games) for each in ladder.ratings()]


async def fetched(peer):
    ratings = (await peer.fetch("get_ratings"))["ratings"]
    return [(each["name"], each["rating"], each["games"]) for each in ratings]


def test_a_rating_is_openskills_for_the_places_among_the_people():
    game = finished({"Bot 1": 0, "Caro": 30, "Ana": 10, "Beto": 30}, bots=["Bot 1"])
    model = BradleyTerryFull()
    rated = model.rate([[model.rating()] for _ in range(3)], ranks=[1, 2, 2])
    expected = [round(1500 + 20 * (skill.mu - 25)) for (skill,) in rated]
    assert shown(ladder_of(game)) == list(
        zip(("Ana", "Beto", "Caro"), expected, [1] * 3, strict=True)
    )


@pytest.mark.parametrize("people", range(2, 6))
@pytest.mark.parametrize("games_before", [0, 12])
def test_among_equals_a_better_place_never_rates_lower(people, games_before):
    """Every order of places, with every tie."""
    names, draws = "ABCDE"[:people], [finished(dict.fromkeys("ABCDE"[:people], 0))] * games_before
    orders = (
        each for each in product(range(people), repeat=people) if {*each} == {*range(max(each) + 1)}
    )
    for places in orders:
        ladder = ladder_of(*draws, finished(dict(zip(names, places, strict=True))))
        rating = {each.name: each.rating for each in ladder.ratings()}
        for (one, place), (other, other_place) in combinations(zip(names, places, strict=True), 2):
            ahead, level = rating[one] > rating[other], rating[one] == rating[other]
            assert (ahead, level) == (place < other_place, place == other_place), places


def test_a_game_against_bots_counts_for_nothing():
    alone = finished({"Ana": 0, "Bot 1": 5}, bots=["Bot 1"])
    assert ladder_of(alone).ratings() == []


def test_a_rating_is_provisional_for_nine_games_and_listed_last():
    games = [finished({"Ana": n % 2, "Beto": 1 - n % 2}) for n in range(9)]
    ratings = ladder_of(*games, finished({"Ana": 5, "Caro": 0})).ratings()
    assert [(r.name, r.provisional) for r in ratings] == [
        ("Ana", False),
        ("Caro", True),
        ("Beto", True),
    ]


def test_a_page_has_the_latest_results_and_the_head_to_head():
    games = [finished({"Ana": n % 3, "Beto": 1, "Caro": 9}, game=n) for n in range(25)]
    page = ladder_of(*games).page("Ana", "Ana")
    assert [result.game for result in page.results] == list(range(5, 25))
    assert [(r.place, r.players) for r in page.results[-3:]] == [(1, 3), (2, 3), (1, 3)]
    assert page.results[-2].rating + page.results[-1].change == page.rating.rating
    assert [(r.name, r.above, r.level, r.below) for r in page.rivals] == [
        ("Beto", 9, 8, 8),
        ("Caro", 25, 0, 0),
    ]


async def test_games_of_the_first_release_count(tmp_path, clock):
    shutil.copyfile(Path(__file__).parents[1] / "fixtures" / "schema-1.db", tmp_path / "loba.db")
    async with open_club(tmp_path) as club:
        assert {name for name, _, _ in await fetched(await club.enter("Zoe"))} == {"Ana", "Борис"}


async def test_new_games_are_added_and_one_that_ended_earlier_starts_the_count_anew(club, clock):
    games = [finished({"Ana": n % 3, "Beto": n % 2, f"P{n % 7}": 1}, game=n) for n in range(1, 130)]
    zoe = await club.enter("Zoe")
    for stored, known in ((games[1:70], games[1:70]), (games[70:], games[1:]), (games[:1], games)):
        store(club, *stored)
        assert await fetched(zoe) == shown(ladder_of(*known))


async def test_a_long_count_is_refused_in_time_and_goes_on_with_the_next_request(
    club, clock, monkeypatch
):
    games = [finished({"Ana": n % 3, "Beto": 1}, game=n) for n in range(1, 200)]
    store(club, *games)
    expected, count, counted = shown(ladder_of(*games)), Ladder.count, []
    monkeypatch.setattr(
        Ladder, "count", lambda *a: (count(*a), counted.append(1), clock.jump(0.06))
    )
    zoe = await club.enter("Zoe")
    assert [await zoe.refusal("get_ratings") for _ in range(3)] == ["still_counting"] * 2 + [None]
    assert (await fetched(zoe), len(counted)) == (expected, len(games))


async def test_a_damaged_game_is_left_out(club, clock, monkeypatch):
    monkeypatch.setattr(ratings, "_GAMES_AT_A_GO", 1)
    store(club, *(finished({"Ana": 0, "Beto": 1}, game=n) for n in (1, 2, 3)))
    await club.synced()
    club.db.execute("UPDATE results SET outcome = '' WHERE game = 2")
    assert [games for _, _, games in await fetched(await club.enter("Zoe"))] == [2, 2]


async def test_tournaments_are_on_the_pages_and_in_the_export(club, clock, tmp_path, monkeypatch):
    room = await TournamentRoom.opened(club, rounds=1)
    await play(await club.game("=Zoe", "Yago", rules=ONE_HAND))
    await room.step("next")
    await room.play(until="finished")
    names = [entry["name"] for entry in room.news["standings"]]
    (title,) = (await room.organizer.fetch("get_ratings"))["champions"]
    (place,) = (await room.organizer.fetch("get_player", name=names[2].upper()))["tournaments"]
    assert (title["name"], place["place"], place["players"]) == (names[0], 3, 4)
    assert await room.organizer.refusal("get_player", name="\x1b") == "name_characters"

    monkeypatch.setattr(sys, "argv", ["", "export", f"--data={club.data}", f"--out={tmp_path}"])
    cli.main()
    with (tmp_path / "tournaments.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["name"], row["points"], row["champion"]) for row in csv.DictReader(file)]
    assert rows == [
        (entry["name"], str(entry["points"]), "0" if n else "1")
        for n, entry in enumerate(room.news["standings"])
    ]
    (tournament,) = json.loads((tmp_path / "tournaments.json").read_text())
    assert [[table["game"] for table in each] for each in tournament["rounds"]] == [[2]]
    ratings = json.loads((tmp_path / "ratings.json").read_text())
    assert all(row.pop("night") for row in ratings)
    assert ratings == (await room.organizer.fetch("get_ratings"))["ratings"]
    assert "'=Zoe" in (tmp_path / "ratings.csv").read_text(encoding="utf-8-sig")


def test_the_server_starts_without_openskill():
    code = "import sys, loba_server.cli, loba_server.serve; sys.exit('openskill' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], env=environment()).returncode == 0


async def test_ratings_and_titles_follow_a_rename_and_a_merge(club, clock):
    room = await TournamentRoom.opened(club, rounds=1)
    await room.step("next")
    await room.play(until="finished")
    await trio.sleep(3600)
    await room.organizer.do("open_tournament")
    await room.peers["Beto"].do("sign_up")
    store(club, finished({"Bet0 2": 0, "Zoe": 9}, game=99))
    before = {name: rest for name, *rest in await fetched(room.organizer)}

    await room.organizer.do("rename", name="Beto", to="Alberto")
    assert [entry["name"] for entry in room.news["standings"]] == ["Alberto"]
    before["Alberto"] = before.pop("Beto")
    assert {name: rest for name, *rest in await fetched(room.organizer)} == before

    await room.organizer.do("rename", name="Bet0 2", to="Alberto", merge=True)
    for _ in range(2):
        page = await room.organizer.fetch("get_player", name="Alberto")
        assert (page["rating"]["games"], len(page["rivals"]), len(page["tournaments"])) == (2, 4, 1)
        await room.restart()
    assert [entry["name"] for entry in room.news["standings"]] == ["Alberto"]
