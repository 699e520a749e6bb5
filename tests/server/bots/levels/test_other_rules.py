"""Bots, hints and the review under the options that they were not trained on."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from loba_common import PRESETS, Discard, EndTurn, MoveTop, Rules, Swap, Undo, apply, legal_moves
from loba_common.advice import Fact, Level
from loba_server.bots import choose
from loba_server.bots.coach import hints
from loba_server.bots.coach.counts import outs
from loba_server.bots.coach.review import review
from loba_server.bots.levels import hard
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.planner import Plan, Turn
from tests.support.bot_positions import after_turn, any_rules, asked, played_game, position
from tests.support.coach_check.table import Table

LEVELS = get_args(Level)
SWAPS, SHEET = Rules(joker_swap="yes"), PRESETS["sheet"]
# The rival is about to go out, so the swap cannot wait.
SWAP_NOW = {"rules": SWAPS, "mine": ["4s 4h 4c"], "theirs": ["5d joker 7d"], "rival": 1}
MUST_DISCARD = Rules(last_discard="required", bonus="none")


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_melds_swaps_and_lays_the_joker_off_to_go_out(level):
    game = position("4s 4h 4c 6d", rules=SWAPS, theirs=["5d joker 7d"])
    assert after_turn(level, game).result.points[0] == -10


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_swaps_for_the_joker_that_its_own_escalera_lacks(level):
    game = position("6d Qs Ks 2h 9c", **SWAP_NOW)
    assert after_turn(level, game).melds[1].cards == ("5d", "6d", "7d")


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_bot_takes_the_discard_for_a_swap(level):
    game = position(
        "Qs Ks", rules=SWAPS, mine=["4s 4h 4c"], theirs=["5d joker 7d"], pile="6d", phase="draw"
    )
    assert after_turn(level, game).result.went_out == 0


def test_the_hint_for_a_swap_names_the_joker():
    game = position("6d Qs Ks 2h 9c", **SWAP_NOW)
    advice = hints.advise(*asked(game))
    assert advice.move == Swap(1, "6d")
    judge = hard.judge(*asked(game))
    why = hints.why_better(
        judge.situation, judge.choices()[0].turn, Turn(Plan((), game.hands[0]), "9c")
    )
    assert Fact("frees_joker", "6d", ("5d", "joker", "7d")) in why


@pytest.mark.parametrize(
    "rules",
    [
        replace(SWAPS, bonus="none"),
        Rules(pierna_jokers=1, min_escalera=4, bonus="none"),
        MUST_DISCARD,
    ],
    ids=["swap", "pierna_joker", "last_discard"],
)
def test_the_coach_counts_the_draws_that_help_under_these_rules(rules):
    game = position("9h 9c Kd", rules=rules, mine=["4s 4h 4c"], theirs=["5d joker 7d 8d"])
    at = hard.judge(*asked(game)).situation
    best = Turn(Plan((), game.hands[0]), "Kd")
    table, outcome = Table(game, ()), Table(game, ()).outcomes("throw K♦")[0]
    assert outs(at, best)[1:] == (table.draws(outcome, "out"), table.draws(outcome, "play"))
    assert outs(at, best).play


def test_a_meld_that_would_leave_no_discard_is_not_said_to_be_missing():
    game = position("5h 6h", rules=replace(MUST_DISCARD, take="meld"), pile="7h", phase="draw")
    assert hints.advise(*asked(game)).facts[0] == Fact("only_to_play", "7h")


def test_the_others_remember_a_swapped_joker_until_it_is_undone():
    game = position("6d Qs Ks", rules=SWAPS, mine=["4s 4h 4c"], theirs=["5d joker 7d"])
    for move, held in ((Swap(1, "6d"), ["joker"]), (Undo(), ["6d"])):
        game = apply(game, 0, move)
        assert Memory(*asked(game)[1:]).players[0].holds == held


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_keeps_the_card_that_it_must_discard(level):
    game = position("4s 4h 4c 4d 4d", rules=MUST_DISCARD)
    assert after_turn(level, game).result.went_out == 0


@pytest.mark.parametrize("level", LEVELS)
def test_under_the_sheet_a_bot_with_no_play_passes(level):
    game = position("2s 5h Kd", rules=SHEET, phase="draw")
    assert isinstance(move := choose(level, *asked(game)), MoveTop)
    assert choose(level, *asked(apply(game, 0, move))) == EndTurn()


def test_under_the_sheet_one_meld_a_turn_earns_a_discard_each():
    game = position("4s 4h 4c 6d 7d 8d Kh Qs 2c", rules=SHEET)
    kept = after_turn("normal", game).hands[0]
    assert len(kept) == 5 and len({"Kh", "Qs"} & {*kept}) == 1


def test_the_review_of_a_sheet_game_warns_and_finds_a_wasted_discard():
    games = [position("4s 4h 4c Kh 2c 9d", rules=replace(SHEET, max_hands=1))]
    moves = [choose("easy", *asked(games[0])), Discard("2c")]
    while (game := games[-1]).winner is None:
        if len(moves) < len(games):
            moves.append(choose("normal", *asked(game)))
        games.append(apply(game, game.awaited[0], moves[len(games) - 1]))
    found = review(games, moves)
    assert found.unfamiliar == ("turn",)
    assert [(each.seat, each.better[-1]) for each in found.mistakes] == [(0, Discard("Kh"))]


@settings(max_examples=8, derandomize=True, deadline=None, database=None)
@given(any_rules, st.integers(0, 2**32))
def test_any_game_has_legal_hints_and_a_review(rules, seed):
    rules = replace(rules, max_hands=1, number_cards="face")  # which makes a tie unlikely
    games, moves = played_game(rules, ["easy", "normal"], seed)
    for game in games[:-1:3]:
        for advise in (hints.advise, hints.advise_at_once) if game.result is None else ():
            assert advise(*asked(game)).move in legal_moves(*asked(game)[:2])
    found = review(games, moves)
    assert found.chart[-1].chances[games[-1].winner] == 100
    far = {o for o in ("turn", "joker_swap") if getattr(rules, o) != getattr(Rules(), o)}
    assert far <= set(found.unfamiliar)
