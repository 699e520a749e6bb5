import random
from collections import Counter

import pytest
from msgspec.structs import replace

from loba_common import Discard, Draw, PutDown, Undo, apply, legal_moves, new_game, view_of
from loba_server.bots.search.card_bits import MASK
from loba_server.bots.search.memory import Memory
from tests.support.bot_positions import ARGENTINA, BASIC, cards, position


@pytest.mark.parametrize("rules", [BASIC, ARGENTINA])
def test_memory_agrees_with_the_hidden_cards_through_undos_and_a_new_stock(rules):
    dice = random.Random(1)
    game = new_game(rules, 5, b"memory")
    while not game.result:
        view = view_of(game, game.turn)
        memory = Memory(view, game.log)
        unseen = Counter(game.stock)
        for seat, hand in enumerate(game.hands):
            known = Counter(memory.players[seat].holds)
            assert known <= Counter(hand)
            if seat != game.turn:
                unseen += Counter(hand) - known
        assert Counter({card: memory.live(MASK[card]) for card in MASK}) == unseen
        assert memory.melds_before_turn == game.melds_before_turn
        moves = legal_moves(rules, view)
        # Undoing most plays makes the hand outlast the stock.
        move = Undo() if view.can_undo and dice.random() < 0.9 else dice.choice(moves)
        game = apply(game, game.turn, move)
    assert {"Restocked", "Undid", "Melded"} <= {type(event).__name__ for event in game.log}


def test_cards_that_were_taken_or_shown_are_remembered():
    game = replace(position("4s 4h 4c 9d Kd", pile="7c"), phase="draw")
    for move in (Draw("discard"), PutDown(cards("4s 4h 4c")), Undo(), Discard("4h")):
        game = apply(game, 0, move)
    assert sorted(Memory(view_of(game, 1), game.log).players[0].holds) == ["4c", "4s", "7c"]
