"""What each card of the stock would do for a hand, one draw ahead."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from loba_common.cards import JOKER, RANK, SUIT, SUITS, Card, Cards, card_at
from loba_common.melds import Seat
from loba_common.moves import PutDown
from loba_common.plays import melds_in, swaps
from loba_common.rules import Rules
from loba_common.scoring import card_points
from loba_server.bots.search.card_bits import (
    ANY_CARD,
    MASK,
    ONE,
    OVERDRAWN,
    Bag,
    Mask,
    bag_of,
    size_of,
)
from loba_server.bots.search.planner import Table, chains, growths, hands_left, ways

_SPADES = tuple(card for card in RANK if SUIT[card] == "s")


class Prospect(NamedTuple):
    """Held cards that can go to the table in the next turn, and the draws that let them."""

    shed: int  # counting the drawn card, if it is played
    points: int
    cards: Bag
    outs: Mask  # `ANY_CARD` where the drawn card stays in hand


def prospects(rules: Rules, hand: Cards, table: Table, seat: Seat) -> list[Prospect]:
    """Those that shed the most cards come first."""
    held, has_melded = bag_of(hand), any(meld.owner == seat for meld in table)
    once_melded = ways(rules, hand, table, True)

    def is_open(plays: tuple[object, ...]) -> bool:
        return has_melded or (bool(plays) and isinstance(plays[0], PutDown))

    outs: defaultdict[Bag, Mask] = defaultdict(int)
    for core, wanted in _near_melds(rules, hand):
        for played in once_melded:
            if not (held - core - played) & OVERDRAWN:
                outs[core + played] |= wanted
    open_now = [played for played, plays in once_melded.items() if is_open(plays)]
    for index, meld in enumerate(table if open_now else ()):
        befores = chains(rules, meld.cards, held)
        elsewhere = open_now
        if len(befores) > 1:
            others = ways(rules, hand, table[:index] + table[index + 1 :], has_melded)
            elsewhere = [played for played in others if played or has_melded]
        for before in befores:
            for step, grown in growths(rules, before.meld):
                for after in chains(rules, grown, held - before.cards):
                    for played in elsewhere:
                        if not (held - (cards := before.cards + after.cards + played)) & OVERDRAWN:
                            outs[cards] |= MASK[step.card]
    if rules.joker_swap == "yes":
        for draw, played in _with_swaps(rules, hand, table, seat):
            if draw:
                outs[played] |= MASK[draw]
            else:
                open_now.append(played)
    if rules.last_discard == "required":
        outs.pop(held, None)

    costs = [(ONE[card], card_points(rules, card)) for card in set(hand)]

    def points(cards: Bag) -> int:
        return sum(cost * (cards // one & 15) for one, cost in costs if cost and cards & 15 * one)

    found = [Prospect(size_of(cards) + 1, points(cards), cards, o) for cards, o in outs.items()]
    found += [Prospect(size_of(cards), points(cards), cards, ANY_CARD) for cards in {0, *open_now}]
    # Of equals, one that needs no luck comes first.
    return sorted(found, key=lambda p: (p.shed, p.outs == ANY_CARD, p.points), reverse=True)


def _with_swaps(
    rules: Rules, hand: Cards, table: Table, seat: Seat
) -> Iterator[tuple[Card | None, Bag]]:
    """The held cards that can go where a joker is freed, with a drawn card or with none."""
    held, frees = bag_of(hand), [swap.card for swap in swaps(table, tuple(ONE))]
    draws = (None, *ONE) if any(card in hand for card in frees) else frees
    for draw in draws:
        for left in hands_left(rules, seat, [((), (*hand, draw) if draw else hand, table)]):
            # A freed joker that stays in hand makes it no shorter.
            if not (held - left) & OVERDRAWN:
                yield draw, held - left


def _near_melds(rules: Rules, hand: Cards) -> Iterator[tuple[Bag, Mask]]:
    """Held cards that are one short of a meld, and the cards that would complete it."""
    jokers = min(hand.count(JOKER), rules.max_jokers)
    wild = (JOKER,) * rules.pierna_jokers
    ranks: defaultdict[int, list[Card]] = defaultdict(list)
    suits: defaultdict[str, set[Card]] = defaultdict(set)
    for card in hand:
        if card != JOKER:
            ranks[RANK[card]].append(card)
            suits[SUIT[card]].add(card_at(RANK[card], "s"))
    for rank, group in ranks.items():
        if len(cards := (*sorted(group), *wild[:jokers])) > 1:
            yield from _completions(rules, cards, (*(card_at(rank, s) for s in SUITS), *wild))
    # Every suit is looked up as spades, which makes the cache four times as useful.
    for suit, spades in suits.items():
        cards = (*sorted(spades), *[JOKER] * jokers)
        for core, wanted in _completions(rules, cards, (*_SPADES, JOKER)):
            yield _moved_to(suit, core), _moved_to(suit, wanted)


def _moved_to(suit: str, spades: int) -> int:
    naturals = spades & ONE[JOKER] - 1
    return spades - naturals + naturals * ONE["A" + suit]


@lru_cache(maxsize=8192)
def _completions(rules: Rules, cards: Cards, draws: Cards) -> tuple[tuple[Bag, Mask], ...]:
    wanted: defaultdict[Bag, Mask] = defaultdict(int)
    for draw in draws:
        for meld in melds_in(rules, (*cards, draw)):
            if draw in meld:
                wanted[bag_of(meld) - ONE[draw]] |= MASK[draw]
    return tuple(wanted.items())
