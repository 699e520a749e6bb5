"""Hypothesis strategies for games played at random under random options."""

from functools import partial
from random import Random

from hypothesis import Phase, settings
from hypothesis import strategies as st

from loba_common import (
    Discard,
    Draw,
    EndTurn,
    LayOff,
    PutDown,
    Rules,
    Swap,
    Undo,
    apply,
    legal_moves,
    new_game,
    view_of,
)
from loba_common.cards import JOKER, RANK, SUIT
from loba_common.rules import OPTIONS, contradiction

# Low limits, so that players go out, come back and win within a few hands.
_SHORT = {"limit": range(10, 40), "max_hands": range(4), "max_reentries": range(3), "stake": (0, 7)}
_MOST_MOVES = 400


def rules_from(options):
    values = {option: st.sampled_from(allowed) for option, allowed in options.items()}
    consistent = st.fixed_dictionaries(values).filter(lambda each: not contradiction(each))
    return consistent.map(lambda each: Rules(**each))


any_rules = rules_from(OPTIONS | _SHORT)


def play(rules, seats, seed, most_moves=_MOST_MOVES):
    """Each step as (game before, seat, move, game after)."""
    chance, game, steps = Random(seed), new_game(rules, seats, seed), []
    while game.winner is None and len(steps) < most_moves:
        seat = chance.choice(game.awaited)
        moves = legal_moves(rules, view_of(game, seat))
        chance.shuffle(moves)
        # Mostly sensible, or hardly a hand would end.
        move = moves[0] if chance.random() < 0.2 else min(moves, key=partial(_harm, game))
        steps.append((game, seat, move, game := apply(game, seat, move)))
    return steps


def _harm(game, move):
    match move:
        case PutDown() | LayOff() | Swap():
            return -1
        case Discard(card) if card != JOKER:
            return sum(_go_together(card, held) for held in game.hands[game.turn])
        case Undo() | Draw("discard"):
            return 99
        case EndTurn():
            return 50
    return 0


def _go_together(card, other):
    gap = abs(RANK[card] - RANK.get(other, 99))
    return gap == 0 or (gap < 3 and SUIT[card] == SUIT[other])


any_game = st.tuples(any_rules, st.integers(2, 5), st.binary(min_size=4, max_size=4))


# A smaller seed is not a simpler game, so shrinking would only take time.
some_games = settings(max_examples=12, phases=[Phase.generate])
