import pytest

from loba_common import Rules
from loba_common.melds import kind_of
from tests.support.positions import ARGENTINA, BASIC, cards, outcome

TWO_TO_KING = "2d 3d 4d 5d 6d 7d 8d 9d 10d Jd Qd Kd"


@pytest.mark.parametrize(
    ("text", "basic", "argentina"),
    [
        ("4s 4h 4c", "pierna", "pierna"),
        ("4s 4s 4h", "pierna_suits", "pierna_suits"),
        ("4s 4h 4c 4c", "pierna", "pierna"),
        ("4s 4h 4c 4d", "pierna", "fourth_suit"),
        ("4s 4h joker", "pierna_joker", "pierna_joker"),
        ("4s 4h 4c joker", "pierna_joker", "pierna_joker"),
        ("5d 6d 7d 8d", "escalera", "escalera"),
        ("Qd Kd Ad", "escalera", "escalera"),
        ("5d joker 7d", "escalera", "escalera"),
        ("joker Kd Ad", "escalera", "escalera"),
        ("Ad 2d 3d", "ace_only_high", "escalera"),
        ("joker 2d 3d", "ace_only_high", "escalera"),
        ("Kd Ad 2d", "round_the_corner", "round_the_corner"),
        ("Kd Ad joker", "round_the_corner", "round_the_corner"),
        ("joker Ad 2d", "round_the_corner", "round_the_corner"),
        ("5d joker joker", "too_many_jokers", "too_many_jokers"),
        ("5d 6d 6d 7d", "not_in_sequence", "not_in_sequence"),
        ("5d 6h 7d", "mixed_cards", "mixed_cards"),
        ("7d 6d 5d", "not_in_sequence", "not_in_sequence"),
        ("5d joker 8d", "not_in_sequence", "not_in_sequence"),
        ("4s 4h", "meld_too_short", "meld_too_short"),
        ("", "meld_too_short", "meld_too_short"),
        (f"{TWO_TO_KING} Ad", "escalera", "escalera"),
        (f"Ad {TWO_TO_KING}", "ace_only_high", "escalera"),
        (f"Ad {TWO_TO_KING} Ad", "escalera_too_long", "escalera_too_long"),
    ],
)
def test_under_the_presets(text, basic, argentina):
    assert outcome(kind_of, BASIC, cards(text)) == basic
    assert outcome(kind_of, ARGENTINA, cards(text)) == argentina


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        (Rules(ace="low"), "Ad 2d 3d", "escalera"),
        (Rules(ace="low"), "Jd Qd Kd", "escalera"),
        (Rules(ace="low"), "Qd Kd Ad", "ace_only_low"),
        (Rules(ace="low"), "Qd Kd joker", "ace_only_low"),
        (Rules(min_escalera=4), "5d 6d 7d", "escalera_too_short"),
        (Rules(min_escalera=4), "5d 6d 7d joker", "escalera"),
        (Rules(min_escalera=4), "4s 4h 4c", "pierna"),
        (Rules(max_jokers=2), "5d joker joker", "escalera"),
        (Rules(max_jokers=2), "joker joker Ad", "escalera"),
        (Rules(max_jokers=2), "Ad joker joker", "ace_only_high"),
        (Rules(max_jokers=2, ace="both"), "joker joker 2d", "round_the_corner"),
        (Rules(max_jokers=2), "joker joker joker", "too_many_jokers"),
    ],
)
def test_under_other_options(rules, text, expected):
    assert outcome(kind_of, rules, cards(text)) == expected
