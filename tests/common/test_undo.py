import pytest

from loba_common import Discard, Draw, LayOff, Undo
from loba_common.events import Undid
from tests.support.positions import ARGENTINA, after, cards, meld, outcome, position, put_down


def test_plays_come_back_last_first_and_then_the_take():
    start = position("4s 4h 8d Kc", theirs=["5d 6d 7d"], discard="9c 4c", phase="draw")
    game = after(start, Draw("discard"), put_down("4s 4h 4c"), LayOff(0, "8d"))
    for told in (Undid(0, ("8d",), None), Undid(0, cards("4s 4h 4c"), None), Undid(0, (), "4c")):
        game = after(game, Undo())
        assert game.events == (told,)
    assert (game.hands, game.melds, game.discards) == (start.hands, start.melds, start.discards)
    assert (game.phase, game.seq) == ("draw", start.seq + 6)


@pytest.mark.parametrize("hand", ["4s 4h Kc", "4s 4h 4c Kc"])
def test_a_play_that_took_is_undone_in_one_step(hand):
    start = position(hand, rules=ARGENTINA, discard="4c", phase="draw")
    game = after(start, put_down("4s 4h 4c", take=True), Undo())
    assert (game.phase, game.hands, game.discards) == ("draw", start.hands, ("4c",))
    (told,) = game.events
    assert (sorted(told.cards), told.returned) == (["4h", "4s"], "4c")


def test_a_joker_that_slid_goes_back():
    game = position("7d Kc", rules=ARGENTINA, mine=["5d 6d joker"])
    assert after(game, LayOff(0, "7d"), Undo()).melds == (meld("5d 6d joker"),)


def test_an_undone_meld_gives_no_right_to_lay_off():
    game = after(position("4s 4h 4c 8d Kc", theirs=["5d 6d 7d"]), put_down("4s 4h 4c"), Undo())
    assert outcome(after, game, LayOff(0, "8d")) == "meld_first"


@pytest.mark.parametrize(
    "moves",
    [
        [],
        [Draw("stock")],
        [Draw("stock"), put_down("4s 4h 4c"), Undo()],
        [Draw("discard"), put_down("4s 4h 4c"), Discard("Kc")],
    ],
)
def test_a_draw_from_the_stock_and_a_discard_are_final(moves):
    game = after(position("4s 4h 4c Kc", phase="draw"), *moves)
    assert outcome(after, game, Undo()) == "nothing_to_undo"


def test_going_out_is_final():
    assert outcome(after, position("4s 4h 4c"), put_down("4s 4h 4c"), Undo()) == "hand_is_over"
