"""Which cards go together: the small facts that every level and the coach judge a card by."""

from functools import lru_cache

from msgspec.structs import replace

from loba_common.cards import JOKER, RANK, SUIT, SUITS, Card, Cards, card_at, without
from loba_common.melds import MIN_MELD
from loba_common.plays import melds_in
from loba_common.rules import Rules
from loba_server.bots.search.card_bits import MASK, Mask, mask_of


def throwable(hand: Cards) -> Cards:
    """The distinct cards worth a thought as the discard: a joker only for want of any other."""
    return tuple(card for card in dict.fromkeys(hand) if card != JOKER) or (JOKER,)


@lru_cache(maxsize=512)
def pairs_for(rules: Rules, card: Card) -> tuple[Cards, ...]:
    """The pairs that make three of a meld with the card. A joker goes with too many to list."""
    if card == JOKER:
        return ()
    nearby = [card_at(RANK[card] + step, SUIT[card]) for step in (-2, -1, 1, 2)]
    nearby += [card_at(RANK[card], suit) for suit in SUITS]
    melds = melds_in(replace(rules, min_escalera=MIN_MELD, max_jokers=1), (*nearby, JOKER))
    threes = (meld for meld in melds if len(meld) == MIN_MELD and card in meld)
    return tuple(dict.fromkeys(tuple(sorted(without(three, (card,)))) for three in threes))


@lru_cache(maxsize=512)
def thirds(rules: Rules, card: Card) -> dict[Card, Mask]:
    """By another card, those that make three of a meld with both."""
    found: dict[Card, Mask] = {}
    for pair in pairs_for(rules, card):
        for second, third in (pair, pair[::-1]):
            found[second] = found.get(second, 0) | MASK[third]
    return found


@lru_cache(maxsize=512)
def partners(rules: Rules, card: Card) -> frozenset[Card]:
    """The cards, jokers aside, that can be in a meld of three with the card."""
    return frozenset(thirds(rules, card)) - {JOKER}


@lru_cache(maxsize=512)
def partner_mask(rules: Rules, card: Card) -> Mask:
    return mask_of(partners(rules, card))


def wanted_by(rules: Rules, card: Card, hand: Cards) -> Mask:
    """The cards that would make three of a meld with this card and another of the hand."""
    with_card, wanted = thirds(rules, card), 0
    for other in hand:
        if other in with_card:
            wanted |= with_card[other]
    return wanted
