"""Cards are the strings that travel on the wire: `7h`, `10s`, `Qd`, `joker`."""

from collections.abc import Iterable
from typing import Annotated, TypeAlias

from msgspec import Meta

from loba_common.refusal import Refusal

Card: TypeAlias = Annotated[str, Meta(pattern=r"\A(?:(?:[2-9AJQK]|10)[shdc]|joker)\Z")]
Cards: TypeAlias = tuple[Card, ...]

JOKER = "joker"
SUITS = "shdc"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
LOW_ACE, HIGH_ACE = 1, 14

# Neither map holds the joker. Ranks count from the ace, 1, to the king, 13.
RANK = {rank + suit: number for suit in SUITS for number, rank in enumerate(RANKS, 1)}
SUIT = {card: card[-1] for card in RANK}

# Stored games are shuffled from this order, so it never changes.
DECK: Cards = (*RANK, *RANK, JOKER, JOKER, JOKER, JOKER)


def card_at(place: int, suit: str) -> Card:
    """The card at a place of an escalera, from `LOW_ACE` to `HIGH_ACE`."""
    return RANKS[(place - 1) % len(RANKS)] + suit


def without(hand: Cards, cards: Iterable[Card]) -> Cards:
    """The hand less one copy of each card; refuses a card that is not there to take."""
    rest = list(hand)
    for card in cards:
        if card not in rest:
            raise Refusal("too_few_twins" if card in hand else "card_not_held", card=card)
        rest.remove(card)
    return tuple(rest)
