"""What makes a pierna or an escalera, and what may be laid off on one."""

from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from loba_common.cards import HIGH_ACE, JOKER, LOW_ACE, RANK, SUIT, Card, Cards, card_at
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, Rules

Seat: TypeAlias = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]
Kind: TypeAlias = Literal["pierna", "escalera"]
End: TypeAlias = Literal["low", "high"]

ENDS: tuple[End, End] = ("high", "low")
MIN_MELD = 3
MAX_ESCALERA = 13
PIERNA_SUITS = 3


class Meld(Struct, frozen=True):
    owner: Seat
    kind: Kind
    cards: Annotated[Cards, Meta(min_length=MIN_MELD, max_length=MAX_ESCALERA)]


def places(rules: Rules) -> range:
    """The places that an escalera may cover, where 1 and 14 are the ace."""
    return range(LOW_ACE + (rules.ace == "high"), HIGH_ACE + (rules.ace != "low"))


def span(escalera: Cards) -> range:
    """The places that these cards would cover, going by the first that is no joker."""
    index, card = next((i, card) for i, card in enumerate(escalera) if card != JOKER)
    place = HIGH_ACE if RANK[card] == LOW_ACE and index > 0 else RANK[card]
    return range(place - index, place - index + len(escalera))


def kind_of(rules: Rules, cards: Cards) -> Kind:
    """The meld that the cards make in this order; refuses with the reason if they make none."""
    if len(cards) < MIN_MELD:
        raise Refusal("meld_too_short", least=MIN_MELD)
    naturals = [card for card in cards if card != JOKER]
    suits = {SUIT[card] for card in naturals}
    if len(naturals) > 1 and len({RANK[card] for card in naturals}) == 1:
        _check_pierna(rules, cards, len(suits))
        return "pierna"
    if len(suits) > 1:
        raise Refusal("mixed_cards", cards=cards)
    _check_escalera(rules, cards, naturals)
    return "escalera"


def _check_pierna(rules: Rules, cards: Cards, suits: int) -> None:
    jokers = cards.count(JOKER)
    if jokers > rules.pierna_jokers:
        raise Refusal("pierna_second_joker" if rules.pierna_jokers else "pierna_joker")
    if jokers and suits + jokers < PIERNA_SUITS:
        raise Refusal("pierna_one_suit", cards=cards)
    if suits + jokers < PIERNA_SUITS:
        raise Refusal("pierna_suits", cards=cards, count=suits)
    if suits > PIERNA_SUITS and rules.pierna_suits == "three":
        raise Refusal("fourth_suit", cards=cards)


def _check_escalera(rules: Rules, cards: Cards, naturals: list[Card]) -> None:
    if len(cards) - len(naturals) > rules.max_jokers:
        raise Refusal("too_many_jokers", most=rules.max_jokers)
    if len(cards) < rules.min_escalera:
        raise Refusal("escalera_too_short", least=rules.min_escalera)
    if len(cards) > MAX_ESCALERA:
        raise Refusal("escalera_too_long", most=MAX_ESCALERA)
    covered, suit = span(cards), SUIT[naturals[0]]
    for place, card in zip(covered, cards, strict=True):
        if card not in (JOKER, card_at(place, suit)):
            raise Refusal("not_in_sequence", cards=cards)
    if covered[0] < LOW_ACE or covered[-1] > HIGH_ACE:
        raise Refusal("round_the_corner", cards=cards)
    if covered[0] not in places(rules):
        raise Refusal("ace_only_high")
    if covered[-1] not in places(rules):
        raise Refusal("ace_only_low")
    if rules.jokers_touch == "no" and (JOKER, JOKER) in pairwise(cards):
        raise Refusal("jokers_touch")


def laid_off(rules: Rules, meld: Meld, card: Card, end: End | None = None) -> Cards:
    """The meld's cards with one more. Without an end, a card that fits both goes high."""
    if meld.kind == "pierna":
        return _grown_pierna(rules, meld.cards, card)
    for side in (end,) if end else ENDS:
        if grown := _grown_escalera(rules, meld.cards, card, side):
            return grown
    raise _why_no_fit(rules, meld.cards, card)


def _grown_pierna(rules: Rules, cards: Cards, card: Card) -> Cards:
    if card != JOKER and RANK[card] != RANK[natural_of(cards)]:
        raise Refusal("no_fit", card=card, cards=cards)
    if is_meld(rules, (*cards, card)):
        return (*cards, card)
    if card != JOKER:
        raise Refusal("lay_off_fourth_suit", card=card, cards=cards)
    if JOKER in cards:
        raise Refusal("jokers_full", cards=cards)
    raise Refusal("lay_off_pierna_joker")


@lru_cache(maxsize=1024)  # each turn asks again about the same melds and nearly the same cards
def _grown_escalera(rules: Rules, cards: Cards, card: Card, end: End) -> Cards | None:
    covered, suit = span(cards), SUIT[natural_of(cards)]
    step, edge = (1, -1) if end == "high" else (-1, 0)
    # Turned so that the end in question is the last card, both ends follow the same rule.
    turned = cards[::step]
    slides = rules.end_joker == "slides" and turned[-1] == JOKER
    candidates: list[Cards] = []
    if card in (JOKER, card_at(covered[edge] + step, suit)):
        candidates = [(*turned, card)]
    elif slides and card == card_at(covered[edge], suit):
        candidates = [(JOKER, *turned[:-1], card), (*turned[:-1], card, JOKER)]
    return next((grown[::step] for grown in candidates if is_meld(rules, grown[::step])), None)


def _why_no_fit(rules: Rules, cards: Cards, card: Card) -> Refusal:
    if len(cards) == MAX_ESCALERA:
        return Refusal("escalera_full", most=MAX_ESCALERA)
    if card == JOKER and cards.count(JOKER) == rules.max_jokers:
        return Refusal("jokers_full", cards=cards)
    if card == JOKER and JOKER in (cards[0], cards[-1]) and rules.jokers_touch == "no":
        return Refusal("jokers_touch")
    if card in stood_for(cards):
        swaps = rules.joker_swap == "yes"
        return Refusal("swap_instead" if swaps else "joker_stays", card=card, cards=cards)
    return Refusal("no_fit", card=card, cards=cards)


def stood_for(escalera: Cards) -> dict[Card, int]:
    """The card that each joker stands for, and the joker's index."""
    first, suit = span(escalera)[0], SUIT[natural_of(escalera)]
    return {card_at(first + at, suit): at for at, card in enumerate(escalera) if card == JOKER}


def swapped(rules: Rules, meld: Meld, card: Card) -> Cards:
    """The meld's cards with this one in place of the joker that stands for it."""
    if rules.joker_swap == "no":
        raise Refusal("no_swaps")
    if meld.kind == "pierna":
        raise Refusal("swap_pierna")
    if (at := stood_for(meld.cards).get(card)) is None:
        raise Refusal("no_joker_for", card=card, cards=meld.cards)
    return (*meld.cards[:at], card, *meld.cards[at + 1 :])


def natural_of(meld: Cards) -> Card:
    """Its first card that is no joker."""
    return next(card for card in meld if card != JOKER)


def is_meld(rules: Rules, cards: Cards) -> bool:
    try:
        kind_of(rules, cards)
    except Refusal:
        return False
    return True
