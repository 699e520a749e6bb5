"""Joining late, and stopping early."""

import random

import pytest
from msgspec.structs import replace

from loba_common import AddSeat, Ready, Reenter, Rules, Stop, apply, legal_moves, new_game, view_of
from loba_common.events import Joined, Stopped, Won
from loba_common.replay import replay
from loba_common.scoring import shares
from tests.support.positions import after, after_idle_turn, gone_out, outcome, position


def test_a_newcomer_pays_the_stake_and_starts_on_the_highest_total_still_in():
    rules = Rules(stake=5, max_reentries=0)
    game = gone_out("Kc Kd", "Kh Ks", rules=rules, scores=(0, 30, 95))
    game = apply(game, 0, AddSeat())
    assert (game.scores, game.out) == ((0, 50, 115, 50), (False, False, True, False))
    assert (game.pot, game.events, game.waiting) == (20, (Joined(3, 50),), (0, 1, 3))
    assert game.sheet[0].points == (0, 20, 20, None)
    game = after(game, Ready(), Ready(), Ready())
    assert [len(hand) for hand in game.hands] == [9, 9, 0, 9]
    assert game.dealer == 3


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (position("2h"), "not_between_hands"),
        (gone_out("Kc", rules=Rules(max_hands=1)), "not_between_hands"),
        (gone_out("Kc", "Kc", "Kd", "Kd"), "no_late_seat"),
        (gone_out("2c", rules=Rules(max_hands=1)), "no_late_seat"),  # before a tie-break
    ],
)
def test_when_no_seat_is_added(game, reason):
    assert outcome(apply, game, 0, AddSeat()) == reason


def test_a_seat_is_added_just_before_the_last_hand():
    assert len(apply(gone_out("Kc", rules=Rules(max_hands=2)), 0, AddSeat()).scores) == 3


def test_a_stop_leaves_the_hand_in_play_unscored():
    game = after_idle_turn(after(gone_out("Kc", rules=Rules(stake=4)), Ready(), Ready()))
    game = apply(game, 0, Stop())
    assert (game.phase, game.scores, len(game.sheet)) == ("game_over", (0, 10), 1)
    assert (game.events, game.awaited, game.pot) == ((Stopped(), Won(0)), (), 8)
    assert view_of(game, None).unscored
    assert outcome(apply, game, 0, Stop()) == "game_is_over"


def test_a_tie_shares_the_pot_with_the_odd_chip_to_the_first_seat():
    game = gone_out("2c", "Kc", "2d", "Kd", rules=Rules(stake=5), scores=(5, 0, 0, 0, 0))
    game = apply(game, 0, Stop())
    assert shares(game.pot, game.winners) == {1: 13, 3: 12}
    assert not view_of(game, None).unscored


def test_somebody_who_is_out_does_not_win_a_stop():
    game = replace(gone_out("Kc", "Kd"), out=(True, False, False), scores=(5, 20, 30))
    assert apply(game, 0, Stop()).winners == (1,)


def test_there_is_no_result_before_a_hand_has_ended():
    assert outcome(apply, position("2h"), 0, Stop()) == "no_hand_finished"


@pytest.mark.parametrize("seed", range(6))
def test_games_with_latecomers_and_a_stop_replay_and_lose_no_chip(seed):
    chance, rules = random.Random(seed), Rules(stake=7, limit=40, number_cards="face")
    game, moves = new_game(rules, 2, bytes([seed])), []
    while game.winner is None:
        seat = game.awaited[0]
        options = legal_moves(rules, view_of(game, seat))
        move = Reenter(accept=True) if seat in game.offers else chance.choice(options)
        if game.result and len(game.scores) < min(5, 3 + game.hand_no):
            seat, move = 0, AddSeat()
        elif game.hand_no == 3 and chance.random() < 0.1:
            seat, move = 0, Stop()
        moves.append((seat, move))
        game = apply(game, seat, move)
    assert list(replay(rules, 2, bytes([seed]), moves))[-1] == game
    assert len(game.scores) == 5 and game.stopped
