"""The features of rules and moves follow from the options, whatever those become."""

import pytest
from msgspec import Struct
from msgspec.structs import replace

from loba_common.moves import Discard
from loba_common.rules import OPTIONS, PRESETS, Rules
from loba_protocol import features
from loba_protocol.features import FEATURES, moves_need, rules_need


@pytest.mark.parametrize("preset", ["basic", "argentina"])
def test_the_first_presets_need_nothing(preset):
    assert rules_need(PRESETS[preset]) == set()


def test_a_new_value_or_a_wider_range_needs_a_feature(monkeypatch):
    monkeypatch.setitem(features._FIRST_OPTIONS, "ace", ("high", "low"))
    monkeypatch.setitem(features._FIRST_OPTIONS, "limit", range(10, 501))
    assert rules_need(Rules(ace="both", limit=501, stake=5)) == {"rule:ace=both", "rule:limit"}


def test_a_new_option_needs_one_only_off_its_default(monkeypatch):
    monkeypatch.delitem(features._FIRST_OPTIONS, "take")
    monkeypatch.delitem(features._FIRST_OPTIONS, "stake")
    assert rules_need(Rules()) == set()
    assert rules_need(Rules(take="meld", stake=5)) == {"rule:take=meld", "rule:stake"}


def test_a_new_kind_of_move_needs_one():
    class Howl(Struct, tag="howl"):
        pass

    assert moves_need([Discard, Howl]) == {"move:howl"}


def test_this_release_has_all_that_its_own_rules_can_need():
    for option, allowed in OPTIONS.items():
        for value in (*allowed[:60], allowed[-1]):
            assert rules_need(replace(Rules(bonus="none"), **{option: value})) <= set(FEATURES)
