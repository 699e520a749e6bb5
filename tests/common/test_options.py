import pytest
from msgspec.structs import asdict

from loba_common import Refusal, Rules, with_options
from loba_common.rules import OPTIONS
from tests.support.positions import ARGENTINA, BASIC, outcome

# Each option's value under `basic` and under `argentina`, and all that it takes.
TABLE = {
    "ace": ("high", "both", ("high", "low", "both")),
    "min_escalera": (3, 3, range(3, 5)),
    "max_jokers": (1, 1, range(1, 3)),
    "end_joker": ("fixed", "slides", ("fixed", "slides")),
    "pierna_suits": ("any", "three", ("any", "three")),
    "take": ("free", "meld", ("free", "play", "meld")),
    "number_cards": ("zero", "face", ("zero", "face")),
    "ace_points": (10, 10, range(1, 51)),
    "joker_points": (10, 10, range(1, 51)),
    "bonus": ("last_card", "whole_hand", ("last_card", "whole_hand", "none")),
    "limit": (101, 101, range(10, 1001)),
    "max_hands": (0, 0, range(101)),
    "stake": (0, 0, range(1_000_001)),
    "reentry": ("staked", "always", ("staked", "always")),
    "reentry_score": ("zero", "highest", ("zero", "highest")),
    "max_reentries": (99, 2, range(100)),
    "joker_swap": ("no", "no", ("no", "yes")),
    "jokers_touch": ("yes", "yes", ("yes", "no")),
    "pierna_jokers": (0, 0, range(2)),
    "last_discard": ("optional", "optional", ("optional", "required")),
    "bonus_points": (10, 10, range(1, 51)),
    "leader": ("after_dealer", "after_dealer", ("after_dealer", "winner")),
    "ending": ("last_in", "last_in", ("last_in", "first_out")),
    "joker_upcard": ("stays", "stays", ("stays", "buried")),
    "turn": ("draw", "draw", ("draw", "sheet")),
}
NUMBERS = [option for option, row in TABLE.items() if isinstance(row[2], range)]


def test_presets_and_values():
    assert {o: (getattr(BASIC, o), getattr(ARGENTINA, o), OPTIONS[o]) for o in OPTIONS} == TABLE


@pytest.mark.parametrize("option", TABLE)
def test_a_change_touches_its_option_alone(option):
    for value in (TABLE[option][2][0], TABLE[option][2][-1]):
        changed = with_options(ARGENTINA, {option: value})
        assert asdict(changed) == asdict(ARGENTINA) | {option: value}


@pytest.mark.parametrize("option", NUMBERS)
def test_a_number_out_of_range_is_told_the_range(option):
    low, high = TABLE[option][2][0], TABLE[option][2][-1]
    for value in (low - 1, high + 1):
        with pytest.raises(Refusal, match="option_range") as caught:
            with_options(BASIC, {option: value})
        assert caught.value.data == {"option": option, "low": low, "high": high}


@pytest.mark.parametrize("value", [True, 1.0, "1", "HIGH", None, [], {}, float("nan")])
def test_a_value_of_the_wrong_kind(value):
    assert outcome(with_options, BASIC, {"stake": value}) == "option_range"
    assert outcome(with_options, BASIC, {"ace": value}) == "option_choice"


@pytest.mark.parametrize("option", ["aces", "", "__class__"])
def test_an_unknown_option(option):
    assert outcome(with_options, BASIC, {option: 1}) == "unknown_option"


def test_a_contradictory_pair_is_refused_with_both_names():
    with pytest.raises(ValueError, match=r"last_discard='required'.*bonus='last_card'"):
        Rules(last_discard="required")
    required = with_options(BASIC, {"last_discard": "required", "bonus": "none"})
    for rules, change in (
        (BASIC, {"last_discard": "required"}),
        (required, {"bonus": "last_card"}),
    ):
        with pytest.raises(Refusal, match="option_clash") as caught:
            with_options(rules, change)
        assert {"last_discard", "bonus"} <= set(caught.value.data.values())
