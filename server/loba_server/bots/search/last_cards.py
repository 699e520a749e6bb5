"""A hand of two or three cards is small enough to be looked at two draws ahead, exactly."""

from loba_common.cards import Cards
from loba_common.rules import Rules
from loba_server.bots.search.card_bits import MASK, Tally
from loba_server.bots.search.pairs import thirds


def meld_in_two_draws(rules: Rules, hand: Cards, unseen: Tally) -> float:
    """The chance that two draws, with the best discard between, make a meld of it."""
    if len(hand) < 2:
        return 0
    # Each is what a held card makes with another. A third place, if empty, makes nothing.
    a, b, c = [*(thirds(rules, card) for card in hand), {}][:3]
    x, y, z = [*hand, ""][:3]
    ab, ac, bc = a.get(y) or b.get(x, 0), a.get(z) or c.get(x, 0), b.get(z) or c.get(y, 0)
    outs = (ab | ac | bc) & unseen
    draws, at_once = unseen.bit_count(), outs.bit_count()
    ways = at_once * (2 * draws - 1 - at_once)
    for card in {*a, *b, *c}:
        if copies := (MASK[card] & unseen & ~outs).bit_count():
            with_a, with_b, with_c = a.get(card, 0), b.get(card, 0), c.get(card, 0)
            best = max(
                at_once,
                ((with_a | with_b | ab if z else with_a) & unseen).bit_count(),
                ((with_a | with_c | ac) & unseen).bit_count(),
                ((with_b | with_c | bc) & unseen).bit_count(),
            )
            ways += copies * (best - at_once)
    return ways / max(1, draws * (draws - 1))
