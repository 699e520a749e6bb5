"""Heaps of cards as integers, so that the searches add, remove and compare them in one step.

Each distinct card has four bits. A `Bag` holds a count there. A `Mask` has all four bits set for
each card that it names, and a `Tally` has one bit set for each copy.
"""

from collections.abc import Iterable
from typing import TypeAlias

from loba_common.cards import JOKER, RANK, Card

Bag: TypeAlias = int
Mask: TypeAlias = int
Tally: TypeAlias = int

ONE: dict[Card, Bag] = {card: 1 << 4 * index for index, card in enumerate((*RANK, JOKER))}
MASK: dict[Card, Mask] = {card: 15 * one for card, one in ONE.items()}
ANY_CARD: Mask = sum(MASK.values())

# `(bag - part) & OVERDRAWN` is zero just when the bag holds the part: a borrow sets a top bit.
OVERDRAWN = 8 * sum(ONE.values())


def bag_of(cards: Iterable[Card]) -> Bag:
    return sum(map(ONE.__getitem__, cards))


def mask_of(cards: Iterable[Card]) -> Mask:
    return 15 * bag_of(set(cards))


def mask_in(bag: Bag) -> Mask:
    return 15 * ((bag | bag >> 1 | bag >> 2) & OVERDRAWN >> 3)


def size_of(hand: Bag) -> int:
    """Casting out fifteens adds up the counts of anything as small as a hand."""
    return hand % 15


def tally_of(bag: Bag) -> Tally:
    jokers, naturals = divmod(bag, ONE[JOKER])
    return naturals | (naturals & OVERDRAWN >> 2) >> 1 | ((1 << jokers) - 1) * ONE[JOKER]
