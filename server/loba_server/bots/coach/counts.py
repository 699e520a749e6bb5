"""What a player could work out from the cards in sight. The coach's reasons are made of these."""

from typing import NamedTuple

from loba_common.advice import Fact
from loba_common.cards import JOKER, RANK, SUIT, Card, Cards, without
from loba_common.moves import cards_of
from loba_common.plays import lay_offs, melds_in
from loba_common.rules import Rules
from loba_server.bots.network.situation import Situation
from loba_server.bots.search.card_bits import ANY_CARD, MASK, ONE
from loba_server.bots.search.outlook import prospects
from loba_server.bots.search.pairs import pairs_for, partners
from loba_server.bots.search.planner import Table, Turn, table_after


class Reason(NamedTuple):
    weight: float  # roughly, the points by which it sets the two turns apart
    fact: Fact


ASIDE = 0.0  # the weight of what speaks for a turn, but no less for the other


class Outs(NamedTuple):
    """How many unseen cards, if drawn next, would do each thing."""

    bonus: int
    out: int
    play: int  # more than can be played anyway


def outs(at: Situation, turn: Turn) -> Outs:
    table, held, seat = table_left(at, turn), len(turn.kept), at.view.turn
    found = prospects(at.rules, turn.kept, table, seat)

    def shedding(least: int) -> int:
        cards = 0
        for prospect in found:
            cards |= prospect.outs if prospect.shed >= least else 0
        return at.memory.live(cards)

    anyway = max((each.shed for each in found if each.outs == ANY_CARD), default=0)
    bonus = shedding(held + 1) if at.rules.bonus == "last_card" else 0
    if at.rules.bonus == "whole_hand" and all(meld.owner != seat for meld in table):
        bonus = shedding(held)
    return Outs(bonus, shedding(held), shedding(anyway + 1))


def table_left(at: Situation, turn: Turn) -> Table:
    return table_after(at.rules, at.view, turn.plan)


def played(turn: Turn) -> Cards:
    return tuple(card for play in turn.plan.plays for card in cards_of(play))


def beyond(cards: Cards, others: Cards) -> Cards:
    """The copies in `cards` that `others` has no match for."""
    return tuple(c for n, c in enumerate(cards) if cards[: n + 1].count(c) > others.count(c))


def fitted(rules: Rules, table: Table, card: Card) -> Cards:
    """A meld that the card can be laid off on."""
    return next((table[spot.meld].cards for spot in lay_offs(rules, table, card)), ())


def is_lonely(rules: Rules, card: Card, hand: Cards) -> bool:
    return JOKER not in (card, *hand) and {card, *partners(rules, card)}.isdisjoint(hand)


def _melds_made(rules: Rules, hand: Cards, card: Card) -> list[Cards]:
    """Those that need this copy of the card: a twin in the hand may make the others."""
    return [m for m in melds_in(rules, (*hand, card)) if m.count(card) > hand.count(card)]


def meld_made(rules: Rules, hand: Cards, card: Card) -> Cards:
    """The best of them, or none."""
    melds = _melds_made(rules, hand, card)
    return max(melds, key=lambda meld: (-meld.count(JOKER), len(meld)), default=())


def waiting(rules: Rules, card: Card, hand: Cards) -> tuple[Cards, Cards]:
    """For a held card that is in no meld: its company, and the cards that would make one."""

    def is_near(other: Card) -> bool:
        return JOKER in (card, other) or RANK[other] == RANK[card] or SUIT[other] == SUIT[card]

    near = tuple(filter(is_near, hand))
    mates: set[Card] = set()
    needed = []
    for draw in filter(is_near, ONE):
        if melds := [meld for meld in _melds_made(rules, near, draw) if card in meld]:
            needed.append(draw)
            mates.update(without(min(melds, key=len), (draw,)))
    return tuple(each for each in ONE if each in mates - {card}), tuple(needed)


def unseen_pairs(at: Situation, card: Card) -> int:
    """Those, with no joker, that make a meld with the card."""
    pairs = (pair for pair in pairs_for(at.rules, card) if JOKER not in pair)
    live = at.memory.live
    return sum(live(MASK[a]) * live(MASK[b]) for a, b in pairs if melds_in(at.rules, (a, b, card)))
