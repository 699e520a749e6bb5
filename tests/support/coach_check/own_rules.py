"""Melds and points by brute force, written apart from the engine. Cards are as players see them."""

from collections import Counter
from functools import lru_cache
from itertools import combinations, product

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUITS, JOKER = "♠♥♦♣", "★"
CARDS = (*(rank + suit for suit in SUITS for rank in RANKS[:13]), JOKER)
USELESS = "??"  # a drawn card that can only be thrown


def shown(cards):
    suits = dict(zip("shdc", SUITS, strict=True))
    return tuple(JOKER if card == "joker" else card[:-1] + suits[card[-1]] for card in cards)


def has(hand, cards):
    return not Counter(cards) - Counter(hand)


def less(hand, cards):
    assert has(hand, cards), f"{cards} are not all in {hand}"
    return tuple(sorted((Counter(hand) - Counter(cards)).elements()))


def points(rules, cards):
    worth = {"": rules.joker_points, "A": rules.ace_points, "J": 10, "Q": 10, "K": 10}
    numbers = {rank: int(rank) * (rules.number_cards == "face") for rank in RANKS[1:10]}
    return sum((worth | numbers)[card[:-1]] for card in cards)


@lru_cache
def runs(rules, length):
    ranks = RANKS[rules.ace == "high" : 13 if rules.ace == "low" else 14]
    starts = range(len(ranks) - length + 1) if rules.min_escalera <= length <= 13 else ()
    return [tuple(r + suit for r in ranks[at : at + length]) for suit in SUITS for at in starts]


@lru_cache(maxsize=2**16)
def as_a_run(rules, cards):
    """The cards that these stand for, in this order."""
    touching = rules.jokers_touch == "no" and f"{JOKER} {JOKER}" in " ".join(cards)
    if cards.count(JOKER) > rules.max_jokers or touching:
        return None
    fitting = (r for r in runs(rules, len(cards)) if all(map(_stands_for, cards, r)))
    return next(fitting, None)


def _stands_for(card, other):
    return card in (JOKER, other)


def is_pierna(rules, cards):
    plain, jokers = [card for card in cards if card != JOKER], cards.count(JOKER)
    suits, most = len({card[-1] for card in plain}), 3 if rules.pierna_suits == "three" else 4
    one_rank = len({card[:-1] for card in plain}) == 1
    return one_rank and jokers <= rules.pierna_jokers and 3 - jokers <= suits <= most


def is_meld(rules, cards):
    return is_pierna(rules, cards) or bool(as_a_run(rules, cards))


@lru_cache(maxsize=2**18)
def grown(rules, meld, card):
    """What the meld can become if the card is laid off on it."""
    if is_pierna(rules, meld):
        return [tuple(sorted((*meld, card)))] if is_pierna(rules, (*meld, card)) else []
    ways = [(card, *meld), (*meld, card)]
    if rules.end_joker == "slides":
        for end in (0, len(meld) - 1):
            if meld[end] == JOKER and as_a_run(rules, meld)[end] == card:
                filled = (*meld[:end], card, *meld[end + 1 :])
                ways += [(JOKER, *filled), (*filled, JOKER)]
    return [way for way in ways if as_a_run(rules, way)]


def swapped(rules, meld, card):
    run = as_a_run(rules, meld) if rules.joker_swap == "yes" else None
    places = [at for at, each in enumerate(run or ()) if each == card and meld[at] == JOKER]
    return [(*meld[:at], card, *meld[at + 1 :]) for at in places]


@lru_cache(maxsize=2**14)
def shortest_melds(rules, hand):
    """Every longer one is one of these with cards laid off."""
    found = {three for three in combinations(hand, 3) if is_pierna(rules, three)}
    jokers = hand.count(JOKER)
    for run in runs(rules, rules.min_escalera):
        if sum(card in hand for card in run) + jokers >= len(run):
            ways = product(*([each for each in (card, JOKER) if each in hand] for card in run))
            found |= {way for way in ways if way.count(JOKER) <= jokers and as_a_run(rules, way)}
    return found


def hands_left(rules, hand, table, opened):
    """Each hand that plays can leave."""
    seen, waiting = set(), [(tuple(sorted(hand)), tuple(sorted(table)), opened)]
    while waiting:
        if (state := waiting.pop()) in seen:
            continue
        seen.add(state)
        hand, table, opened = state
        for meld in shortest_melds(rules, hand):
            waiting.append((less(hand, meld), tuple(sorted((*table, meld))), True))
        for (at, meld), card in product(enumerate(table if opened else ()), set(hand)):
            for ways, freed in ((grown, ()), (swapped, (JOKER,))):
                for way in ways(rules, meld, card):
                    after = tuple(sorted((*table[:at], way, *table[at + 1 :])))
                    waiting.append((less(hand + freed, (card,)), after, True))
    return {hand for hand, *_ in seen if hand or rules.last_discard == "optional"}
