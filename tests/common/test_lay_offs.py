import pytest

from loba_common import LayOff, Rules
from loba_common.melds import laid_off
from tests.support.positions import (
    ARGENTINA,
    BASIC,
    after,
    cards,
    meld,
    outcome,
    position,
    put_down,
)

TWO_TO_QUEEN = "2d 3d 4d 5d 6d 7d 8d 9d 10d Jd Qd"


def grown(rules, text, card, end=None):
    return outcome(lambda: " ".join(laid_off(rules, meld(text), card, end)))


@pytest.mark.parametrize(
    ("text", "card", "fixed", "slides"),
    [
        ("5d 6d joker", "8d", "5d 6d joker 8d", "5d 6d joker 8d"),
        ("5d 6d joker", "7d", "joker_stays", "joker 5d 6d 7d"),
        ("Ad 2d joker", "3d", "joker_stays", "Ad 2d 3d joker"),
        ("5d joker 7d", "6d", "joker_stays", "joker_stays"),
        ("joker 6d 7d", "4d", "4d joker 6d 7d", "4d joker 6d 7d"),
        ("joker 6d 7d", "5d", "joker_stays", "5d 6d 7d joker"),
        ("joker Kd Ad", "Qd", "joker_stays", "joker Qd Kd Ad"),
        ("Qd Kd joker", "Ad", "joker_stays", "joker Qd Kd Ad"),
        ("5d 6d joker", "7h", "no_fit", "no_fit"),
        ("5d 6d 7d", "7d", "no_fit", "no_fit"),
        ("5d 6d joker", "joker", "jokers_full", "jokers_full"),
        (f"Ad {TWO_TO_QUEEN} joker", "Kd", "escalera_full", "escalera_full"),
    ],
)
def test_a_joker_in_the_meld(text, card, fixed, slides):
    assert grown(Rules(ace="both", end_joker="fixed"), text, card) == fixed
    assert grown(Rules(ace="both", end_joker="slides"), text, card) == slides


@pytest.mark.parametrize(
    ("rules", "text", "card", "end", "expected"),
    [
        (BASIC, "4s 4h 4c", "4d", None, "4s 4h 4c 4d"),
        (BASIC, "4s 4h 4c", "5c", None, "no_fit"),
        (BASIC, "4s 4h 4c", "joker", None, "lay_off_pierna_joker"),
        (ARGENTINA, "4s 4h 4c", "4d", None, "lay_off_fourth_suit"),
        (ARGENTINA, "4s 4h 4c", "4h", "low", "4s 4h 4c 4h"),
        (BASIC, "5d 6d 7d", "9d", None, "no_fit"),
        (BASIC, "5d 6d 7d", "8h", None, "no_fit"),
        (BASIC, "5d 6d 7d", "8d", "low", "no_fit"),
        (BASIC, "2d 3d 4d", "Ad", None, "no_fit"),
        (BASIC, "2d 3d 4d", "joker", "low", "no_fit"),
        (BASIC, "Qd Kd Ad", "joker", None, "joker Qd Kd Ad"),
        (ARGENTINA, "2d 3d 4d", "Ad", None, "Ad 2d 3d 4d"),
        (ARGENTINA, "Qd Kd Ad", "2d", None, "no_fit"),
        (ARGENTINA, "Ad 2d 3d", "Kd", None, "no_fit"),
        (ARGENTINA, f"{TWO_TO_QUEEN} Kd", "Ad", None, f"{TWO_TO_QUEEN} Kd Ad"),
        (ARGENTINA, f"{TWO_TO_QUEEN} Kd", "Ad", "low", f"Ad {TWO_TO_QUEEN} Kd"),
        (Rules(ace="low"), "Jd Qd Kd", "Ad", None, "no_fit"),
        (Rules(end_joker="slides"), "2d 3d joker", "4d", None, "2d 3d 4d joker"),
        (Rules(max_jokers=2), "5d 6d joker", "joker", None, "5d 6d joker joker"),
        (Rules(max_jokers=2, end_joker="slides"), "5d joker joker", "6d", None, "joker_stays"),
    ],
)
def test_what_fits(rules, text, card, end, expected):
    assert grown(rules, text, card, end) == expected


def test_a_four_and_then_a_three_go_on_five_six_seven_in_one_turn():
    game = position("3d 4d Kc", mine=["5d 6d 7d"])
    assert outcome(after, game, LayOff(0, "3d")) == "no_fit"
    game = after(game, LayOff(0, "4d"), LayOff(0, "3d"))
    assert (game.melds, game.hands[0]) == ((meld("3d 4d 5d 6d 7d"),), ("Kc",))


@pytest.mark.parametrize(
    ("end", "expected"),
    [("low", "joker 5d 6d 7d"), ("high", "5d 6d 7d joker"), (None, "5d 6d 7d joker")],
)
def test_a_joker_goes_on_the_end_that_the_player_chose(end, expected):
    game = after(position("joker Kc", mine=["5d 6d 7d"]), LayOff(0, "joker", end))
    assert game.melds[0].cards == cards(expected)


def test_laying_off_takes_a_meld_of_ones_own_and_this_turn_counts():
    game = position("4s 4h 4c 8d Kc", theirs=["5d 6d 7d"])
    assert outcome(after, game, LayOff(0, "8d")) == "meld_first"
    game = after(game, put_down("4s 4h 4c"), LayOff(0, "8d"))
    assert game.melds == (meld("5d 6d 7d 8d", owner=1), meld("4s 4h 4c", owner=0))


@pytest.mark.parametrize("index", [-1, 1, 2**64 - 1])
def test_a_meld_that_is_not_there(index):
    game = position("8d Kc", mine=["5d 6d 7d"])
    assert outcome(after, game, LayOff(index, "8d")) == "no_such_meld"
