from collections import Counter

import pytest

from loba_common import Ready, new_game
from loba_common.cards import DECK
from loba_common.events import Dealt
from tests.support.positions import BASIC, after, gone_out, outcome


def test_two_decks_and_four_jokers():
    ranks = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
    assert Counter(DECK) == {rank + suit: 2 for rank in ranks for suit in "shdc"} | {"joker": 4}


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_nine_cards_each_and_one_turned_up(seats):
    game = new_game(BASIC, seats, b"deal")
    assert [len(hand) for hand in game.hands] == [9] * seats
    assert (len(game.discards), len(game.stock)) == (1, 107 - 9 * seats)
    assert (game.seq, game.hand_no, game.phase) == (1, 1, "draw")
    assert game.events == game.log == (Dealt(game.dealer, 1, game.discards[0]),)


@pytest.mark.parametrize("seats", [-1, 0, 1, 6])
def test_too_few_or_too_many_players(seats):
    assert outcome(new_game, BASIC, seats, b"deal") == "seat_count"


def test_anyone_may_deal_first_and_the_next_player_starts():
    games = [new_game(BASIC, 3, bytes([seed])) for seed in range(30)]
    assert {(game.dealer, game.turn) for game in games} == {(0, 1), (1, 2), (2, 0)}


def test_a_joker_may_be_turned_up():
    assert any(new_game(BASIC, 2, bytes([seed])).discards == ("joker",) for seed in range(256))


def test_the_deal_passes_on_from_the_dealer_whoever_went_out():
    assert after(gone_out("Kc", "Kh", dealer=1), *[Ready()] * 3).dealer == 2


def test_the_deal_passes_over_those_who_are_out():
    game = gone_out("", "Kc", "", out=(False, True, False, True), dealer=0, turns_played=50)
    game = after(game, Ready(), Ready())
    assert (game.hand_no, game.dealer, game.turn) == (2, 2, 0)
    assert [len(hand) for hand in game.hands] == [9, 0, 9, 0]
    assert (game.melds, game.result, game.turns_played, game.melds_before_turn) == ((), None, 0, 0)
    assert game.log == (Dealt(2, 2, game.discards[0]),)
