"""Scorepads, agreeing on their results, and putting results right."""

import time
from unittest.mock import patch

import pytest

from tests.support.club import ONE_HAND, play
from tests.support.night import guest, organizer
from tests.support.pads import FACE, about, correct, debts, figures, pad_of, write, written_game

THREE = ["Ana", "Beto", "Caro"]


async def test_a_pad_is_followed_live_survives_a_restart_and_passes_on(club, clock):
    ana, beto, other = [await club.enter(name) for name in ("Ana", "Beto", "Dani")]
    await ana.do("open_pad", players=["ana", "Beto", "Caro"], rules=FACE)
    await write(ana, 0, 12, 30, went_out=0, bonus=True)
    assert pad_of(other) == pad_of(ana) and pad_of(other)["players"] == THREE
    assert (await write(beto, 1, 1, 1))["reason"] == "not_keeper"

    await club.restart()
    ana, beto, other = [await club.come_back(peer) for peer in (ana, beto, other)]
    number = about(beto)["pad"]
    assert await other.refusal("pass_pad", pad=number) == "not_your_game"
    await beto.do("pass_pad", pad=number)
    await write(beto, 5, 0, 7)
    await beto.do("end_pad", **about(beto))
    result = await other.fetch("get_result", game=other.last("pad_closed")["game"])
    assert [seat["total"] for seat in result["seats"]] == [-5, 12, 37]
    assert result["row"]["written"]


async def test_a_hand_that_is_sent_twice_is_written_once(club, clock):
    ana = await club.enter("Ana")
    await ana.do("open_pad", players=THREE, rules=FACE)
    request = about(ana) | {"number": 1, "hand": {"points": [0, 5, 5]}}
    await ana.do("write_hand", **request)
    assert await ana.refusal("write_hand", **request) == "pad_changed"


async def test_a_refused_correction_changes_nothing(club, clock):
    ana = await club.enter("Ana")
    await ana.do("open_pad", players=THREE, rules=FACE)
    await write(ana, 0, 5, 5)
    await write(ana, 0, 5, 5)
    before = pad_of(ana)
    assert (await write(ana, 0, 55, 5, number=1))["data"] == {"name": "Beto", "n": 2}
    assert pad_of(ana) == before


async def test_two_with_one_name_are_refused(club, clock):
    ana = await club.enter("Ana")
    assert await ana.refusal("open_pad", players=["Ana", "ANA"]) == "pad_same_name"


async def test_a_written_result_counts_for_each_who_has_agreed(club, clock):
    olga = await organizer(club)
    ana, beto = await guest(club, "Ana"), await guest(club, "Beto")
    game = await written_game(ana, THREE, (0, 20, 30), stake=5)
    assert (await figures(ana, "chips"), await debts(ana)) == ([("Ana", 10)], set())
    assert [row["game"] for row in (await beto.fetch("get_standings"))["to_confirm"]] == [game]

    await beto.do("confirm_result", game=game)
    assert await debts(ana) == {("Beto", "Ana", 5)}
    stranger = await guest(club, "Dani")
    assert await stranger.refusal("confirm_result", game=game) == "not_your_game"
    await olga.do("confirm_result", game=game)
    assert await figures(ana, "chips") == [("Ana", 10), ("Beto", -5), ("Caro", -5)]
    assert await debts(ana) == {("Beto", "Ana", 5), ("Caro", "Ana", 5)}


async def ratings(peer):
    return (await peer.fetch("get_club", part="ratings"))["ratings"]


async def test_standings_ratings_and_debts_follow_a_correction_and_then_a_voiding(club, clock):
    olga = await organizer(club)
    beto = await guest(club, "Beto")
    game = await written_game(olga, ["Ana", "Beto"], (0, 20), stake=5)
    assert (await ratings(olga))[0]["name"] == "Ana"
    await correct(olga, game, 1, 20, 0)
    for kind in ("night", "season", "all"):
        assert await figures(olga, "wins", "chips", kind=kind) == [("Beto", 1, 5), ("Ana", 0, -5)]
    assert ((await ratings(olga))[0]["name"], await debts(olga)) == ("Beto", {("Ana", "Beto", 5)})

    assert await beto.refusal("void_result", game=game) == "not_organizer"
    await olga.do("void_result", game=game)
    assert (await figures(olga), await ratings(olga), await debts(olga)) == ([], [], set())
    assert [each["kind"] for each in beto.all("notice")][-2:] == ["corrected", "voided"]


async def test_what_was_paid_on_a_void_game_is_owed_back(club, clock):
    olga = await organizer(club)
    game = await written_game(olga, ["Ana", "Beto"], (0, 20), stake=5)
    await olga.do("mark_paid", evening=1, payer="Beto", payee="Ana", chips=5)
    await olga.do("void_result", game=game)
    assert await debts(olga) == {("Ana", "Beto", 5)}


@pytest.mark.parametrize("winner", [0, 1])
async def test_a_dealt_game_is_corrected_too(club, clock, winner):
    olga = await organizer(club)
    await play(await club.game("Ana", "Beto", rules=ONE_HAND | {"stake": 5}))
    await olga.do("correct_result", game=1)
    await write(olga, *((0, 30), (30, 0))[winner], number=1)
    await olga.do("end_pad", **about(olga))
    assert await debts(olga) == {(THREE[1 - winner], THREE[winner], 5)}
    assert not (await olga.fetch("get_result", game=1))["row"]["written"]


async def test_a_closed_season_has_its_champion_and_the_next_starts_empty(club, clock):
    olga = await organizer(club)
    await written_game(olga, ["Ana", "Beto"], (0, 20))
    assert await olga.refusal("run_season", step="open", name="Otoño") == "season_open"
    await olga.do("run_season", step="close")
    await olga.do("run_season", step="open", name="Otoño")
    await written_game(olga, ["Beto", "Caro"], (0, 20))
    seasons = (await olga.fetch("get_club", kind="season", part="periods"))["periods"]
    assert [(s["name"], s["champion"], s["games"]) for s in seasons] == [
        ("Otoño", "", 1),
        ("", "Ana", 1),
    ]
    assert await figures(olga, "games", kind="season") == [("Beto", 1), ("Caro", 1)]


async def test_a_night_that_two_seasons_share_counts_only_where_one_played(club, clock):
    olga = await organizer(club)
    await written_game(olga, ["Ana", "Beto"], (0, 60))
    await olga.do("run_season", step="close")
    await olga.do("run_season", step="open", name="Clausura")
    await written_game(olga, ["Ana", "Caro"], (0, 60))
    with patch("time.time", return_value=time.time() + 86400):
        await written_game(olga, ["Ana", "Beto"], (0, 70))
    nights = {kind: dict(await figures(olga, "nights", kind=kind)) for kind in ("season", "all")}
    assert nights == {
        "season": {"Ana": 2, "Caro": 1, "Beto": 1},
        "all": {"Ana": 2, "Caro": 1, "Beto": 2},
    }


async def test_a_scorepad_is_not_thrown_away_unseen(club, clock):
    ana, beto = await club.enter("Ana"), await club.enter("Beto")
    await beto.do("open_pad", players=["Ana", "Beto"], rules=FACE)
    await write(beto, 0, 60)
    await beto.do("end_pad", **about(beto), counts=False)
    assert ana.last("notice")["data"] == {"name": "Beto", "table": 1, "totals": "Ana 0, Beto 60"}
    assert (await (await organizer(club)).fetch("oversee"))["acts"][0]["act"] == "thrown_away"


async def test_a_latecomer_who_played_no_hand_is_in_no_result(club, clock):
    ana = await club.enter("Ana")
    await ana.do("open_pad", players=["Ana", "Beto"], rules=FACE)
    await write(ana, 0, 20)
    for name in ("Caro", "Dani"):
        await ana.do("add_to_pad", pad=1, name=name)
    assert await ana.refusal("drop_from_pad", **about(ana), seat=1) == "bad_seat"
    await ana.do("drop_from_pad", **about(ana), seat=3)
    assert ana.last("pad")["players"] == ["Ana", "Beto", "Caro"]
    await ana.do("end_pad", **about(ana))
    assert (await ana.fetch("get_result", game=1))["row"]["players"] == ["Ana", "Beto"]
