import pytest
from msgspec.structs import replace

from loba_common import PRESETS, Discard, Draw, EndTurn, MoveTop, Undo, apply, events
from tests.support.positions import BASIC, after, cards, outcome, position, put_down

SHEET = PRESETS["sheet"]
IDLE_TURN = MoveTop("bottom"), EndTurn()


def starting(hand="4s 4h 4c 9d Kh", *others, **fields):
    return position(hand, *others, rules=SHEET, phase="draw", **fields)


def test_the_preset_is_basic_but_for_the_turn():
    assert replace(SHEET, turn="draw") == BASIC


def test_the_top_card_goes_face_up_or_unseen_under_the_stock():
    game = starting(stock=cards("2s 3s 5s"))
    up, under = after(game, MoveTop("discard")), after(game, MoveTop("bottom"))
    assert (up.stock, up.discards[-1]) == (cards("2s 3s"), "5s")
    assert (under.stock, under.discards) == (cards("5s 2s 3s"), game.discards)
    assert up.events + under.events == (events.Flipped(0, "5s"), events.Buried(0))
    assert up.hands == under.hands == game.hands


def test_an_empty_stock_is_made_anew():
    game = after(starting(stock=(), discard="2s 3s"), MoveTop("discard"))
    assert game.events == (events.Restocked(), events.Flipped(0, "2s"))


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ([], Draw("stock"), "nobody_draws"),
        ([], Draw("discard"), "nobody_draws"),
        ([], put_down("4s 4h 4d", take=True), "nobody_draws"),
        ([], put_down("4s 4h 4c"), "top_first"),
        ([], EndTurn(), "top_first"),
        ([MoveTop("bottom")], MoveTop("bottom"), "top_moved"),
        ([MoveTop("bottom")], Undo(), "nothing_to_undo"),
        ([MoveTop("bottom")], Discard("Kh"), "play_first"),
        ([MoveTop("bottom"), put_down("4s 4h 4c"), Undo()], Discard("Kh"), "play_first"),
    ],
)
def test_refusals(before, move, reason):
    assert outcome(apply, after(starting(discard="4d"), *before), 0, move) == reason


@pytest.mark.parametrize(("phase", "move"), [("draw", MoveTop("discard")), ("play", EndTurn())])
def test_the_usual_turn_has_none_of_its_moves(phase, move):
    assert outcome(apply, position("9d Kh", phase=phase), 0, move) == "sheet_only"


@pytest.mark.parametrize(("last", "kept"), [(Discard("Kh"), "9d"), (EndTurn(), "9d Kh")])
def test_after_a_play_the_discard_is_a_choice(last, kept):
    game = after(starting(), MoveTop("discard"), put_down("4s 4h 4c"), last)
    assert (game.hands[0], game.turn, game.phase, game.undo_to) == (cards(kept), 1, "draw", None)


def test_a_lone_joker_may_be_discarded_without_a_play():
    assert after(starting("joker"), MoveTop("bottom"), Discard("joker")).result.went_out == 0
    pair = after(starting("joker joker"), MoveTop("bottom"))
    assert outcome(apply, pair, 0, Discard("joker")) == "play_first"


@pytest.mark.parametrize(
    "first",
    [
        (),
        (MoveTop("bottom"), put_down("4s 4h 4c"), EndTurn()),
        (*IDLE_TURN * 3, MoveTop("bottom"), put_down("4s 4h 4c"), Discard("9d")),
    ],
)
def test_two_idle_rounds_block_the_hand(first):
    game = after(starting("4s 4h 4c 9d Kh", "Kc", "Qc"), *first, *IDLE_TURN * 5)
    assert game.result is None
    result = after(game, *IDLE_TURN).result
    assert (result.went_out, result.points) == (None, (10, 10, 10))
