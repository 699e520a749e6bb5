import re
from collections import Counter

import pytest

from loba_client.model.play.coaching import hint_words
from loba_client.texts import Texts, section
from loba_common import Discard, with_options
from loba_common.advice import Fact
from loba_server.bots.coach import hints
from loba_server.bots.levels import hard
from loba_server.bots.search.planner import Plan, Turn
from tests.support.bot_positions import (
    ARGENTINA,
    BASIC,
    VARIANTS,
    asked,
    cards,
    played_game,
    position,
)
from tests.support.coach_check import check
from tests.support.coach_check.reasons import read
from tests.support.coach_words import NAMES, read_hint, read_review


def hint(game):
    return hints.advise(*asked(game))


def said(game):
    read_hint(game)
    return Texts("en")(hint_words(hint(game), asked(game)[1], NAMES))


@pytest.mark.parametrize("options", [{}, *VARIANTS])
@pytest.mark.parametrize("rules", [BASIC, ARGENTINA])
def test_all_that_is_said_in_a_real_hand_is_true(rules, options):
    rules = with_options(rules, options | {"max_hands": 1})
    games, moves = played_game(rules, ("normal", "easy", "easy"), "words")
    read = read_review(games, moves)
    for game in [game for game in games if not game.result][:60]:
        read += read_hint(game) + read_hint(game, hints.advise_at_once)
    assert read["read"] > 10


def test_the_checker_knows_every_reason():
    blanks = {"card": "2♠", "cards": "3♠", "others": "4♠", "n": 2, "of": 1, "name": "Ana"}
    for text in section("coach", "en").values():
        assert read(re.sub(r"\{\w+:.*?\|(.*?)}", r"\1", text).format(**blanks).removesuffix("."))


TRUE = (
    "Hint: meld 4♠ 4♥ 4♣, throw K♦. Throwing K♦ sheds 10 points; throwing 9♠ sheds 9. "
    "Keeping 9♠, 8 unseen cards would put you out next turn; keeping K♦, 0. "
    "Next best: throw 9♠ instead of K♦."
)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("sheds 10", "sheds 11"),
        ("8 unseen", "9 unseen"),
        ("K♦, 0", "K♦, 1"),
        ("Keeping 9♠", "Keeping K♦"),
        ("Throwing K♦", "Throwing Q♦"),
        ("4♥ 4♣", "4♥ 8♠"),
        ("throw 9♠ instead", "throw 8♠ instead"),
        ("put you out next turn", "be lucky"),
    ],
)
def test_the_checker_finds_one_false_card_or_number(right, wrong):
    game, kept = position("4s 4h 4c 8s 9s Kd", rules=ARGENTINA), [cards("8s 9s")]
    assert Counter(check(game, NAMES, TRUE, kept)).total() == 2
    with pytest.raises(AssertionError):
        list(check(game, NAMES, TRUE.replace(right, wrong), kept))


def test_a_take_is_told_with_the_whole_turn_and_its_own_card():
    game = position("9s 9d Kc 2h 3h", rules=ARGENTINA, pile="9h", phase="draw", mine=["4s 4h 4c"])
    assert said(game).startswith("Hint: take 9♥, meld 9♦ 9♥ 9♠, throw K♣. 9♥ makes the meld")


def test_lay_offs_name_their_meld_by_its_cards():
    game = position("5s 6s Kd", rules=ARGENTINA, mine=["7s 8s 9s"])
    assert said(game) == "Hint: lay 6♠ 5♠ on 7♠ 8♠ 9♠, throw K♦. You can go out in this turn."


def test_a_card_that_may_not_be_taken_is_said_to_be_so():
    advice = hint(position("5h 9s Kd", rules=ARGENTINA, pile="6h", phase="draw"))
    assert (advice.facts[0], advice.runner_up) == (Fact("only_to_meld", "6h"), None)


def test_a_twin_is_never_called_lonely():
    game = position("2s 7h 7h Kd")
    at = hard.judge(*asked(game)).situation
    assert hints.explain(at, Turn(Plan((), game.hands[0]), "7h")).facts == (Fact("twin", "7h"),)


def test_a_reason_sets_the_two_turns_apart():
    game = position("3s 8d Kh", pile="2c")
    at, (three, eight, king) = hard.judge(*asked(game)).situation, game.hands[0]
    throw = Turn(Plan((), game.hands[0]))._replace
    assert hints.why_better(at, throw(throw=king), throw(throw=three))[0].kind == "dearer"
    both_lonely = hints.why_better(at, throw(throw=three), throw(throw=eight))
    assert "lonely" not in [fact.kind for fact in both_lonely]


def test_a_meld_that_is_held_back_is_always_explained():
    game = position("7s 8s 9s 7d 9d 5c 4h 2c Jh Qd", rules=ARGENTINA)
    at = hard.judge(*asked(game)).situation
    turns = (Turn(Plan((), game.hands[0]), card) for card in ("Qd", "9d"))
    assert Fact("hold_for_bonus", cards=cards("7s 8s 9s"), n=24) in hints.explain(at, *turns).facts


def test_a_hint_names_the_runner_up_and_says_when_it_hardly_matters():
    toss_up, clear = hint(position("3s 5d 9h 9c")), hint(position("Kc 8h 8d", rival=1))
    assert ({toss_up.move.card, toss_up.runner_up.card}, toss_up.close) == ({"3s", "5d"}, True)
    assert (clear.turn, clear.runner_up.card[0], clear.close) == ((Discard("Kc"),), "8", False)
