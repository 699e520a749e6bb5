"""List what a seat can do, from its view alone."""

from collections.abc import Iterator
from itertools import combinations

from loba_common.cards import JOKER, RANK, SUIT, SUITS, Card, Cards, card_at
from loba_common.legality import is_legal
from loba_common.melds import ENDS, MIN_MELD, Meld, is_meld, laid_off, natural_of, places, stood_for
from loba_common.moves import (
    Discard,
    Draw,
    EndTurn,
    LayOff,
    Move,
    MoveTop,
    Play,
    PutDown,
    Ready,
    Reenter,
    Swap,
    Undo,
)
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_common.view import View


def melds_in(rules: Rules, cards: Cards) -> list[Cards]:
    """Every distinct meld that some of the cards make, each joker in each place it can take."""
    candidates = dict.fromkeys((*_piernas(rules, cards), *_escaleras(rules, cards)))
    return [meld for meld in candidates if is_meld(rules, meld)]


def _piernas(rules: Rules, cards: Cards) -> Iterator[Cards]:
    jokers = min(cards.count(JOKER), rules.pierna_jokers)
    by_rank: dict[int, list[Card]] = {}
    for card in sorted(card for card in cards if card != JOKER):
        by_rank.setdefault(RANK[card], []).append(card)
    for group in by_rank.values():
        group += [JOKER] * jokers
        for size in range(MIN_MELD, len(group) + 1):
            yield from combinations(group, size)


def _escaleras(rules: Rules, cards: Cards) -> Iterator[Cards]:
    jokers = min(cards.count(JOKER), rules.max_jokers)
    allowed = places(rules)
    for suit in SUITS:
        held = {card for card in cards if SUIT.get(card) == suit}
        if len(held) + jokers < rules.min_escalera:
            continue
        growing: list[Cards] = []
        for place in allowed:
            card = card_at(place, suit)
            stems = [*growing, ()]
            growing = [(*stem, card) for stem in stems if card in held]
            growing += [(*stem, JOKER) for stem in stems if stem.count(JOKER) < jokers]
            yield from (run for run in growing if len(run) >= rules.min_escalera)


def lay_offs(rules: Rules, melds: tuple[Meld, ...], card: Card) -> Iterator[LayOff]:
    """Every place on the table where a card fits, whether or not it may be played now."""
    for index, meld in enumerate(melds):
        alike = SUIT if meld.kind == "escalera" else RANK
        if card != JOKER and alike[card] != alike[natural_of(meld.cards)]:
            continue  # as most do, and a refusal is slow
        for end in ENDS if meld.kind == "escalera" else (None,):
            try:
                laid_off(rules, meld, card, end)
            except Refusal:
                continue
            yield LayOff(index, card, end)


def swaps(melds: tuple[Meld, ...], hand: Cards) -> Iterator[Swap]:
    """Each held card that a joker on the table stands for, whether or not it may be swapped."""
    for index, meld in enumerate(melds):
        if meld.kind == "escalera" and JOKER in meld.cards:
            yield from (Swap(index, card) for card in stood_for(meld.cards) if card in hand)


def legal_plays(rules: Rules, view: View) -> list[Play]:
    """The plays open to the seat. Before the draw, those that take the discard."""
    if not view.my_turn:
        return []
    take = view.phase == "draw"
    taken = (view.discard,) if take and view.discard else ()
    plays: list[Play] = [PutDown(meld, take) for meld in melds_in(rules, view.hand + taken)]
    if view.has_melded:
        plays += [
            LayOff(spot.meld, card, spot.end, take)
            for card in dict.fromkeys(taken or view.hand)
            for spot in lay_offs(rules, view.melds, card)
        ]
        plays += swaps(view.melds, view.hand)
    return [play for play in plays if is_legal(rules, view, play)]


def legal_moves(rules: Rules, view: View) -> list[Move]:
    others: list[Move] = [Draw("stock"), Draw("discard"), *map(Discard, dict.fromkeys(view.hand))]
    others += [MoveTop("discard"), MoveTop("bottom"), EndTurn()]
    others += [Undo(), Ready(), Reenter(accept=True), Reenter(accept=False)]
    return [*legal_plays(rules, view), *(move for move in others if is_legal(rules, view, move))]
