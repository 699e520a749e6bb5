import pytest

from loba_common import Discard, Draw
from loba_common.advice import Fact
from loba_server.bots.coach import hints
from loba_server.bots.search.planner import Plan, Turn, from_stock
from tests.support.bot_positions import (
    ARGENTINA,
    BASIC,
    asked,
    moments,
    position,
)
from tests.support.fact_checks import holds_of_a_discard

TAKE = Draw("discard")


def hint(game):
    return hints.advise(*asked(game))


@pytest.mark.parametrize(("rules", "seats"), [(BASIC, 2), (ARGENTINA, 3)])
def test_every_discard_hint_in_real_hands_has_facts_and_they_are_true(rules, seats):
    kinds = set()
    for game in (game for seed in range(3) for game in moments("normal", rules, seed, seats)):
        if isinstance((advice := hint(game)).move, Discard):
            assert advice.facts
            for fact in advice.facts:
                assert holds_of_a_discard(game, advice.move.card, fact), (game.hands, fact)
                kinds.add(fact.kind)
    assert len(kinds) >= 7


def test_a_card_that_may_not_be_taken_is_said_to_be_so():
    advice = hint(position("5h 9s Kd", rules=ARGENTINA, pile="6h", phase="draw"))
    assert (advice.facts, advice.runner_up) == ((Fact("only_to_meld", "6h"),), None)


def test_a_twin_is_never_called_lonely_or_good_company():
    game = position("6h 7h 7h Kd")
    advice = hints.explain(*asked(game), Turn(Plan((), game.hands[0]), "7h"))
    assert advice.facts[0] == Fact("twin", "7h")
    game = position("6h 7h Kd", pile="7h", phase="draw")
    assert hints.explain(*asked(game), from_stock(asked(game)[1])).facts[0].kind == "twin_held"
    advice = hints.explain(*asked(game), Turn(Plan((TAKE,), (*game.hands[0], "7h")), "Kd"))
    assert [fact.kind for fact in advice.facts] == ["dearer"]


def test_a_hint_names_the_runner_up_and_says_when_it_hardly_matters():
    toss_up, clear = hint(position("3s 5d 9h 9c")), hint(position("Kc 8h 8d", rival=1))
    assert ({toss_up.move.card, toss_up.runner_up.card}, toss_up.close) == ({"3s", "5d"}, True)
    assert (clear.move.card, clear.runner_up.card[0], clear.close) == ("Kc", "8", False)


@pytest.mark.parametrize("rules", [BASIC, ARGENTINA])
def test_every_hint_in_real_hands_gives_a_reason(rules):
    games = [game for seed in range(4) for game in moments("hard", rules, seed)]
    assert len(games) > 100
    assert [game.hands[game.turn] for game in games if not hint(game).facts] == []
