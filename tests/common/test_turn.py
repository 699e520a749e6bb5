"""Draw, play, discard."""

import pytest

from loba_common import Discard, Draw, LayOff, Ready, Reenter, Rules, Undo, apply, events
from tests.support.positions import after, cards, gone_out, outcome, position, put_down

TURN_MOVES = [Draw("stock"), put_down("4s 4h 4c"), LayOff(0, "8d"), Discard("8d"), Undo()]


def test_a_plain_turn():
    game = after(position("9s 9h", phase="draw", stock=cards("3c 7h")), Draw("stock"))
    assert (game.phase, game.hands[0], game.stock) == ("play", cards("9s 9h 7h"), ("3c",))
    assert game.events == (events.Drew(0),)
    game = after(game, Discard("9s"))
    assert (game.phase, game.turn) == ("draw", 1)
    assert (game.hands[0], game.discards) == (cards("9h 7h"), cards("2c 9s"))
    assert game.events == (events.Discarded(0, "9s"),)


def test_the_turn_goes_clockwise_past_those_who_are_out():
    game = position("9s 9h", "", "8s 8h", "", out=(False, True, False, True))
    game = after(game, Discard("9s"))
    assert game.turn == 2
    assert after(game, Draw("stock"), Discard("8s")).turn == 0


@pytest.mark.parametrize("move", TURN_MOVES)
def test_a_move_out_of_turn_or_after_the_hand(move):
    assert outcome(apply, position("4s 4h 4c 8d", "4s 4h 4c 8d"), 1, move) == "not_your_turn"
    assert outcome(apply, gone_out("Kc"), 0, move) == "hand_is_over"


@pytest.mark.parametrize(
    ("phase", "move", "reason"),
    [
        ("draw", put_down("4s 4h 4c"), "draw_first"),
        ("draw", LayOff(0, "8d"), "draw_first"),
        ("draw", Discard("8d"), "draw_first"),
        ("draw", put_down("4s 4h 4c", take=True), "take_unused"),
        ("draw", LayOff(0, "8d", take=True), "take_unused"),
        ("play", Draw("stock"), "already_drew"),
        ("play", Draw("discard"), "already_drew"),
        ("play", put_down("4s 4h 4d", take=True), "already_drew"),
        ("play", Ready(), "not_between_hands"),
        ("play", Reenter(accept=True), "not_between_hands"),
        ("play", put_down("4s 4h 4d"), "card_not_held"),
        ("play", put_down("4s 4h 4c 4c"), "too_few_twins"),
        ("play", put_down("4s 4h 8d"), "mixed_cards"),
        ("play", LayOff(0, "4d"), "card_not_held"),
        ("play", Discard("4d"), "card_not_held"),
        ("play", Discard("joker"), "joker_discard"),
    ],
)
def test_refused_moves(phase, move, reason):
    game = position("4s 4h 4c 8d joker", mine=["5d 6d 7d"], discard="4d", phase=phase)
    assert outcome(after, game, move) == reason


def test_a_meld_takes_one_of_two_twins_or_both():
    game = position("4s 4h 4c 4c Kd")
    assert after(game, put_down("4s 4h 4c")).hands[0] == cards("4c Kd")
    assert after(game, put_down("4s 4h 4c 4c")).hands[0] == cards("Kd")


@pytest.mark.parametrize(("hand", "allowed"), [("joker joker", True), ("joker joker 2s", False)])
def test_a_joker_is_discarded_only_from_a_hand_of_jokers(hand, allowed):
    thrown = outcome(lambda: after(position(hand), Discard("joker")).discards[-1])
    assert thrown == ("joker" if allowed else "joker_discard")


TOOK = events.Took(0, "4d")
MELDED = events.Melded(0, 1, cards("4s 4h 4d"))


@pytest.mark.parametrize(
    ("take", "move", "expected"),
    [
        ("free", Draw("discard"), (TOOK,)),
        ("play", Draw("discard"), "take_to_play"),
        ("meld", Draw("discard"), "take_to_meld"),
        ("free", LayOff(0, "4d", take=True), (TOOK, events.LaidOff(0, 0, "4d"))),
        ("play", LayOff(0, "4d", take=True), (TOOK, events.LaidOff(0, 0, "4d"))),
        ("meld", LayOff(0, "4d", take=True), "take_to_meld"),
        ("free", put_down("4s 4h 4d", take=True), (TOOK, MELDED)),
        ("play", put_down("4s 4h 4d", take=True), (TOOK, MELDED)),
        ("meld", put_down("4s 4h 4d", take=True), (TOOK, MELDED)),
    ],
)
def test_taking_the_discard(take, move, expected):
    game = position(
        "4s 4h Kc", rules=Rules(take=take), mine=["5d 6d 7d"], discard="9c 4d", phase="draw"
    )
    assert outcome(lambda: after(game, move).events) == expected


def test_a_play_that_takes_is_the_draw_too():
    game = position("4s 4h Kc", discard="9c 4d", phase="draw")
    taken = after(game, put_down("4s 4h 4d", take=True))
    assert (taken.phase, taken.hands[0], taken.discards) == ("play", ("Kc",), ("9c",))
    assert taken.stock == game.stock


def test_taking_to_lay_off_needs_a_meld_of_ones_own():
    game = position("Kc", theirs=["5d 6d 7d"], discard="4d", phase="draw")
    assert outcome(after, game, LayOff(0, "4d", take=True)) == "meld_first"


def test_drawing_from_an_empty_stock_shuffles_the_discards_under_the_top_one():
    under = cards("2s 3s 4s 5s 6s 7s 8s 9s")
    game = position("Kc", stock=(), discards=(*under, "Qh"), phase="draw")
    game = after(game, Draw("stock"))
    rebuilt = (*game.stock, game.drawn)
    assert sorted(rebuilt) == list(under) and rebuilt not in (under, under[::-1])
    assert (game.discards, game.hands[0]) == (("Qh",), ("Kc", game.drawn))
    assert game.events == (events.Restocked(), events.Drew(0))


def test_the_stock_stays_empty_until_somebody_draws_from_it():
    game = position("Kc", stock=("Ah",), discard="2s 3s", phase="draw")
    assert after(game, Draw("stock"), Discard("Ah"), Draw("discard")).stock == ()
