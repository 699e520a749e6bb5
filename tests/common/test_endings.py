"""Out of the game and back in, the pot, and the winner."""

import pytest

from loba_common import Ready, Reenter, Rules, apply, new_game
from loba_common.events import Dealt, Declined, Eliminated, Reentered, Won
from loba_common.scoring import shares
from tests.support.positions import ARGENTINA, BASIC, after, blocked, gone_out, outcome

YES, NO = Reenter(accept=True), Reenter(accept=False)


@pytest.mark.parametrize(
    ("limit", "before", "out"), [(101, 90, False), (101, 91, True), (50, 39, False), (50, 40, True)]
)
def test_a_total_that_reaches_the_limit_is_out(limit, before, out):
    game = gone_out("Kc", "2s", rules=Rules(limit=limit), scores=(0, before, 0))
    assert game.out == (False, out, False)
    assert (Eliminated(1) in game.events) == out


@pytest.mark.parametrize(
    ("scores", "out", "winner"),
    [
        ((96, 95, 97), (True, False, True), 1),
        ((95, 95, 97), (False, False, True), None),
        ((95, 95, 95), (False, False, False), None),
    ],
)
def test_the_lowest_total_survives_even_over_the_limit(scores, out, winner):
    game = blocked("Ks", "Kh", "Kd", scores=scores)
    assert (game.out, game.winner) == (out, winner)


def test_the_total_of_one_who_sat_the_hand_out_is_not_the_lowest():
    game = blocked("Ks", "Kh", "", scores=(99, 98, 101), out=(False, False, True))
    assert (game.out, game.winner) == ((True, False, True), 1)


def test_the_last_player_in_wins_at_once():
    game = gone_out("Kc", scores=(0, 95))
    assert (game.phase, game.winner, game.awaited) == ("game_over", 0, ())
    assert game.events[-2:] == (Eliminated(1), Won(0))
    assert outcome(apply, game, 0, Ready()) == "not_between_hands"


@pytest.mark.parametrize(
    ("rules", "used", "offered"),
    [
        (BASIC, 0, False),
        (Rules(stake=1), 0, True),
        (Rules(reentry="always"), 0, True),
        (Rules(stake=1, max_reentries=0), 0, False),
        (ARGENTINA, 1, True),
        (ARGENTINA, 2, False),
        (Rules(stake=1, max_hands=2), 0, True),
        (Rules(stake=1, max_hands=1), 0, False),
    ],
)
def test_who_is_offered_reentry(rules, used, offered):
    game = gone_out("Kc", "Kh", rules=rules, scores=(10, 95, 0), reentries=(0, used, 0))
    assert (game.offers, game.waiting) == (((1,), (0, 1, 2)) if offered else ((), (0, 2)))


def test_the_highest_total_is_offered_only_where_two_survived():
    game = gone_out("Kc", "Kh", rules=ARGENTINA, scores=(0, 95, 95))
    assert (game.offers, game.winner) == ((), 0)


@pytest.mark.parametrize(("reentry_score", "total"), [("zero", 0), ("highest", 70)])
def test_coming_back_costs_a_stake(reentry_score, total):
    rules = Rules(stake=5, reentry_score=reentry_score)
    game = gone_out("Kc", "Kh", "Kd", rules=rules, scores=(20, 95, 60, 99))
    assert game.pot == 20
    game = apply(apply(game, 1, YES), 3, YES)
    assert (game.scores, game.pot, game.reentries) == ((20, total, 70, total), 30, (0, 1, 0, 1))
    assert game.events == (Reentered(3, total),)
    assert [len(hand) for hand in after(game, Ready(), Ready()).hands] == [9] * 4


def test_the_highest_total_may_be_below_zero():
    game = gone_out("Kc", "2h", rules=ARGENTINA, scores=(-20, 95, -10))
    assert apply(game, 1, YES).scores == (-20, -8, -8)


def test_each_answer_is_told_and_awaited_no_more():
    game = gone_out("Kc", "Kh", rules=Rules(stake=1), scores=(0, 95, 95))
    game = apply(game, 0, Ready())
    assert (game.events, game.offers, game.waiting) == ((), (1, 2), (1, 2))
    game = apply(game, 2, NO)
    assert (game.events, game.offers, game.waiting) == ((Declined(2),), (1,), (1,))
    game = apply(game, 1, YES)
    assert game.events == (Reentered(1, 0), Dealt(0, 2, game.discards[0]))


def test_an_offer_is_made_once():
    game = gone_out("", "Kc", rules=Rules(stake=1), scores=(0, 105, 0), out=(False, True, False))
    assert game.offers == ()
    assert outcome(apply, game, 1, YES) == "not_awaited"


def test_the_win_waits_for_the_last_offer():
    game = after(gone_out("Kc", rules=Rules(stake=5), scores=(0, 95)), Ready())
    assert (game.phase, game.waiting) == ("hand_over", (1,))
    assert after(game, YES).hand_no == 2
    assert after(game, NO).events == (Declined(1), Won(0))


@pytest.mark.parametrize(
    ("seat", "moves", "reason"),
    [
        (0, [YES], "no_offer"),
        (1, [Ready()], "answer_offer"),
        (0, [Ready(), Ready()], "not_awaited"),
        (1, [NO, YES], "not_awaited"),
    ],
)
def test_answers_that_were_not_asked_for(seat, moves, reason):
    game = gone_out("Kc", rules=Rules(stake=5), scores=(0, 95))
    for move in moves[:-1]:
        game = apply(game, seat, move)
    assert outcome(apply, game, seat, moves[-1]) == reason


def test_the_winner_takes_the_pot():
    assert new_game(Rules(stake=5), 3, b"pot").pot == 15
    rules = Rules(stake=5, max_hands=1)
    game = gone_out("Kc", "Kh", rules=rules, scores=(50, 0, 20), reentries=(0, 1, 2))
    assert (game.winner, game.pot, shares(game.pot, game.winners)) == (1, 30, {1: 30})


@pytest.mark.parametrize(
    ("max_hands", "hand_no", "scores", "winner"),
    [
        (0, 500, (0, 0, 0), None),
        (3, 2, (0, 0, 0), None),
        (3, 3, (0, 0, 0), 0),
        (3, 3, (30, 5, 0), 2),
        (3, 3, (10, 0, 5), None),
        (3, 4, (0, 0, 0), 0),
    ],
)
def test_max_hands_ends_the_game_once_one_player_leads(max_hands, hand_no, scores, winner):
    game = gone_out("Kc", "Kh", rules=Rules(max_hands=max_hands), hand_no=hand_no, scores=scores)
    assert (game.winner, game.phase) == (winner, "hand_over" if winner is None else "game_over")
