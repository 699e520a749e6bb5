import pytest

from loba_common import Discard, Draw, LayOff, Rules, Undo, new_game
from loba_common.events import Blocked, WentOut
from loba_common.state import Result, SheetRow
from tests.support.positions import (
    ARGENTINA,
    BASIC,
    after,
    after_idle_turn,
    blocked,
    gone_out,
    position,
    put_down,
)


@pytest.mark.parametrize(
    ("rules", "hand", "points"),
    [
        (BASIC, "2s 7h 10d", 0),
        (ARGENTINA, "2s 7h 10d", 19),
        (BASIC, "Js Qh Kd", 30),
        (ARGENTINA, "Js Qh Kd", 30),
        (ARGENTINA, "As joker", 20),
        (Rules(ace_points=15, joker_points=25), "As As joker", 55),
    ],
)
def test_cards_left_in_hand(rules, hand, points):
    assert gone_out(hand, rules=rules, scores=(5, 7)).scores == (5, 7 + points)


MELD, THROW = put_down("4s 4h 4c"), Discard("Kd")


@pytest.mark.parametrize("bonus", ["last_card", "whole_hand", "none"])
@pytest.mark.parametrize(
    ("hand", "mine", "moves", "earned_under"),
    [
        ("4s 4h 4c", [], [MELD], {"last_card", "whole_hand"}),
        ("4s 4h 4c Kd", [], [MELD, THROW], {"whole_hand"}),
        ("4s 4h 4c Kd", [], [MELD, Undo(), MELD, THROW], {"whole_hand"}),
        ("4s 4h 4c 8d", [], [MELD, LayOff(0, "8d")], {"last_card", "whole_hand"}),
        ("4s 4h 4c", ["9s 9h 9c"], [MELD], {"last_card"}),
        ("8d", ["9s 9h 9c"], [LayOff(1, "8d")], {"last_card"}),
        ("4s 4h 4c Kd", ["9s 9h 9c"], [MELD, THROW], set()),
    ],
)
def test_the_bonus(bonus, hand, mine, moves, earned_under):
    game = after(position(hand, rules=Rules(bonus=bonus), mine=mine, theirs=["5d 6d 7d"]), *moves)
    assert game.scores == (-10 if bonus in earned_under else 0, 10)
    assert game.events[-1] == WentOut(0, bonus in earned_under)


def test_a_meld_in_the_turn_before_spoils_the_whole_hand():
    game = position("4s 4h 4c Kd 4h", rules=ARGENTINA, stock=("Kd", "2s"))
    game = after(game, MELD, THROW, Draw("stock"), Discard("2s"))
    assert after(game, Draw("stock"), LayOff(0, "4h"), THROW).result.points == (0, 10)


def test_the_result_and_the_score_sheet():
    game = gone_out("", "Kc 3s", out=(False, True, False), scores=(1, 120, 3))
    assert game.result == Result(0, ((), (), ("Kc", "3s")), (0, 0, 10))
    assert game.sheet == (SheetRow((0, None, 10), (1, 120, 13)),)
    assert (game.phase, game.waiting) == ("hand_over", (0, 2))


def test_a_hand_is_blocked_after_200_turns():
    game = new_game(Rules(limit=1000), 3, b"blocked")
    for _ in range(199):
        game = after_idle_turn(game)
    assert game.phase == "draw"
    assert after_idle_turn(game).events[-1] == Blocked()


def test_everyone_adds_their_cards_in_a_blocked_hand():
    game = blocked("Ks 3s", "Qh 4h", rules=ARGENTINA)
    assert (game.result.went_out, game.scores) == (None, (13, 14))


def test_going_out_in_the_200th_turn_counts():
    assert gone_out("Kc", turns_played=199).result.went_out == 0
