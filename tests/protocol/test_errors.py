from string import Formatter

import pytest

from loba_common import PRESETS, Refusal, with_options
from loba_protocol.basics import Error
from loba_protocol.errors import CODES, SENTENCES, error_for
from tests.support.refusals import RAISED

# The codes that clients of any release branch on, each with reasons that must travel under it.
CORE = {
    "bad_frame": "frame_too_long not_a_map too_deep",
    "bad_message": "unknown_type bad_field",
    "bad_name": "name_length name_characters name_reserved",
    "name_taken": "name_in_use name_known",
    "bad_rules": "unknown_preset unknown_option option_range option_choice",
    "not_allowed": "hello_first at_a_table not_awaited no_offer",
    "wrong_phase": "draw_first already_drew hand_is_over",
    "card_not_held": "card_not_held too_few_twins",
    "bad_meld": "pierna_suits fourth_suit not_in_sequence",
    "bad_lay_off": "no_such_meld no_fit joker_stays lay_off_fourth_suit",
    "bad_take": "take_to_play take_to_meld take_unused",
}


def test_every_reason_raised_has_a_code_and_no_other_does():
    assert {reason for reason, _ in RAISED} == set(CODES)


def test_every_refusal_has_the_details_that_its_sentence_needs():
    for reason, details in RAISED:
        needed = {name for _, name, _, _ in Formatter().parse(SENTENCES[reason]) if name}
        assert needed <= details, reason
        assert SENTENCES[reason].endswith("."), reason


@pytest.mark.parametrize("code", CORE)
def test_the_core_codes(code):
    assert {CODES[reason] for reason in CORE[code].split()} == {code}


def test_an_error_is_about_these_cards():
    data = {"cards": ("4s", "4s", "4h"), "count": 2}
    sentence = "A pierna needs three different suits; 4s 4s 4h has only 2."
    expected = Error("bad_meld", sentence, 7, "pierna_suits", data)
    assert error_for(Refusal("pierna_suits", **data), 7) == expected


def test_what_an_error_repeats_of_a_request_stays_text():
    with pytest.raises(Refusal) as caught:
        with_options(PRESETS["basic"], {"\x1b[2J\n{low}": 1})
    error = error_for(caught.value)
    assert error.message == "There is no option called '[2J {low}'."
    assert error.data == {"option": "[2J {low}"}
