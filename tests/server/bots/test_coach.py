from collections import Counter
from typing import get_args

import pytest
from msgspec.structs import replace

from loba_common import Discard, Draw, LayOff, PutDown, apply
from loba_common.advice import Advice, Fact, Why
from loba_common.cards import without
from loba_common.moves import cards_of
from loba_common.plays import lay_offs, melds_in
from loba_common.scoring import hand_points
from loba_server.bots import coach, hard, normal
from loba_server.bots.planner import Plan, Turn, from_stock
from tests.support.bot_positions import (
    ARGENTINA,
    BASIC,
    after_turn,
    asked,
    cards,
    moments,
    position,
)
from tests.support.fact_checks import holds_of_a_discard

OPENED = {"mine": ["4s 4h 4c"]}
TAKE = Draw("discard")

# Where the advice is a discard, it is imposed; the other moves are those of `normal`.
CASES = [
    (position("5h 9s", pile="Kc", phase="draw"), Advice(Draw("stock"), "draw_stock")),
    (
        position("5h 6h 9s Kd 2d", pile="7h", phase="draw"),
        Advice(TAKE, "take_melds", cards("5h 6h")),
    ),
    (position("9s Kd 2h", pile="4d", phase="draw", **OPENED), Advice(TAKE, "take_lays_off")),
    (position("6h Kd Js", pile="7h", phase="draw"), Advice(TAKE, "take_improves", ("6h",))),
    (position("4d 9s", **OPENED), Advice(LayOff(0, "4d"), "go_out")),
    (position("5h 6h 7h", **OPENED), Advice(PutDown(cards("5h 6h 7h")), "go_out_bonus")),
    (position("10h Jh Qh 2s 7d"), Advice(PutDown(cards("10h Jh Qh")), "meld", points=20)),
    (position("Kd 2s 7d", mine=["Ks Kh Kc"]), Advice(LayOff(0, "Kd"), "lay_off", points=10)),
    (position("9s", **OPENED), Advice(Discard("9s"), "throw_last")),
    (
        position("Kc Jc 5h", pile="Qc Qc 2d"),
        Advice(Discard("Kc"), "throw_dead", ("Qc",), 10),
    ),
    (position("Kc 5h 6h"), Advice(Discard("Kc"), "throw_lonely", points=10)),
    (position("Kc Kd 5h"), Advice(Discard("Kc"), "throw_costly", points=10)),
    (position("6c 6d 9h", rival=2), Advice(Discard("6c"), "throw_safe")),
    (position("5h 6h 7h Kc 2s"), Advice(Discard("Kc"), "throw_and_hold", cards("5h 6h 7h"))),
    (position("4d 9s", **OPENED), Advice(Discard("9s"), "play_on")),
    (position("4d 9s 9h", **OPENED), Advice(Discard("4d"), "throw_free")),
    (position("Ks Qh 9d", pile="2c", phase="draw"), Advice(TAKE, "take_cheap")),
    (position("3c 5c 8h 9h"), Advice(Discard("3c"), "throw_weakest")),
]


@pytest.mark.parametrize(("game", "advice"), CASES, ids=[advice.why for _, advice in CASES])
def test_each_reason(game, advice):
    turn = normal.turn(*asked(game))
    if isinstance(advice.move, Discard):
        turn = Turn(Plan((), game.hands[0]), advice.move.card)
    elif advice.why == "take_cheap":
        turn = Turn(Plan((TAKE,), (*game.hands[0], "2c")), "Ks")
    assert replace(coach.explain(*asked(game), turn), facts=()) == advice


def test_a_take_that_fits_the_table_is_for_laying_off_even_while_the_first_meld_is_held():
    game = position("3c 3h 3s 9c Kh", theirs=["Jc Jd Js"], pile="Jh", phase="draw")
    turn = Turn(Plan((TAKE,), (*game.hands[0], "Jh")), "9c")
    assert replace(coach.explain(*asked(game), turn), facts=()) == Advice(TAKE, "take_lays_off")


def test_a_card_is_not_called_the_weakest_beside_a_lonely_one():
    game = position("6c 6d 9h")
    turn = Turn(Plan((), game.hands[0]), "6c")
    assert coach.explain(*asked(game), turn).why == "throw_safe"


def test_no_reason_lacks_a_case():
    assert {advice.why for _, advice in CASES} == set(get_args(Why))


@pytest.mark.parametrize("rules", [BASIC, ARGENTINA])
def test_the_reasons_given_in_real_hands_are_true(rules):
    given = Counter()
    for game in (game for seed in range(4) for game in moments("hard", rules, seed)):
        advice = coach.explain(*asked(game), hard.turn(*asked(game)))
        seat, top = game.turn, game.discards[-1:]
        hand, after = game.hands[seat], apply(game, seat, advice.move)
        given[advice.why] += 1
        match advice.why:
            case "take_melds":
                meld = sorted(advice.cards + top)
                assert meld in [sorted(found) for found in melds_in(rules, hand + top)]
            case "take_lays_off":
                assert list(lay_offs(rules, game.melds, *top))
            case "take_improves":
                assert advice.cards and set(advice.cards) <= set(hand)
            case "go_out" | "go_out_bonus" | "throw_last":
                result = after_turn("hard", game).result
                assert result.went_out == seat
                if advice.why != "throw_last":
                    assert (result.points[seat] < 0) == (advice.why == "go_out_bonus")
            case "play_on":
                assert after_turn("normal", game).result.went_out == seat
            case "meld" | "lay_off":
                assert advice.points == hand_points(rules, cards_of(advice.move))
            case "throw_dead":
                assert set(advice.cards).isdisjoint(game.stock)
            case "throw_and_hold":
                assert advice.cards in melds_in(rules, after.hands[seat])
            case "throw_lonely" | "throw_costly":
                assert advice.points == hand_points(rules, without(hand, after.hands[seat]))
    assert len(given) >= 7


def hint(game):
    return coach.advise(*asked(game))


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
    advice = coach.explain(*asked(game), Turn(Plan((), game.hands[0]), "7h"))
    assert advice.facts[0] == Fact("twin", "7h")
    game = position("6h 7h Kd", pile="7h", phase="draw")
    assert coach.explain(*asked(game), from_stock(asked(game)[1])).facts[0].kind == "twin_held"
    advice = coach.explain(*asked(game), Turn(Plan((TAKE,), (*game.hands[0], "7h")), "Kd"))
    assert (advice.why, [fact.kind for fact in advice.facts]) == ("take_cheap", ["dearer"])


def test_a_hint_names_the_runner_up_and_says_when_it_hardly_matters():
    toss_up, clear = hint(position("3s 5d 9h 9c")), hint(position("Kc 8h 8d", rival=1))
    assert ({toss_up.move.card, toss_up.runner_up.card}, toss_up.close) == ({"3s", "5d"}, True)
    assert (clear.move.card, clear.runner_up.card[0], clear.close) == ("Kc", "8", False)
