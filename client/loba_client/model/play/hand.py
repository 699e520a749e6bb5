"""The player's own cards: the order they are held in, and which are chosen."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

from loba_client.model.session.settings import Order
from loba_common.cards import HIGH_ACE, JOKER, LOW_ACE, RANK, SUIT, Card, Cards, without
from loba_common.plays import melds_in
from loba_common.rules import Rules
from loba_common.view import View

_SUIT_ORDER = "shcd"


class Slot:
    """One physical card, so that twins are chosen and moved apart."""

    def __init__(self, card: Card, number: int) -> None:
        self.card = card
        self.number = number  # no other in this hand has had it
        self.chosen = False
        self.played = False  # this turn; its place is kept in case of an undo


def in_order(rules: Rules, cards: Cards, order: Order) -> Cards:
    def key(card: Card) -> tuple[int, int]:
        if card == JOKER:
            return HIGH_ACE + 1, HIGH_ACE + 1
        rank = HIGH_ACE if RANK[card] == LOW_ACE and rules.ace != "low" else RANK[card]
        suit = _SUIT_ORDER.index(SUIT[card])
        return (rank, suit) if order == "rank" else (suit, rank)

    melds = melds_in(rules, cards) if order == "melds" else []
    if not melds:
        return tuple(sorted(cards, key=key))
    best = max(melds, key=lambda meld: (JOKER not in meld, len(meld)))
    return best + in_order(rules, without(cards, best), order)


class Hand:
    def __init__(self) -> None:
        self.new: Slot | None = None
        self._slots: list[Slot] = []
        self._numbers = count()

    @property
    def slots(self) -> list[Slot]:
        return [slot for slot in self._slots if not slot.played]

    @property
    def cards(self) -> Cards:
        return tuple(slot.card for slot in self.slots)

    @property
    def chosen(self) -> Cards:
        return tuple(slot.card for slot in self.slots if slot.chosen)

    def deal(self, cards: Cards) -> None:
        self._slots = [Slot(card, next(self._numbers)) for card in cards]

    def follow(self, view: View) -> None:
        """Hold the view's cards, moving none that stay."""
        held, now = Counter(self.cards), Counter(view.hand)
        for card in (held - now).elements():
            twins = [slot for slot in reversed(self.slots) if slot.card == card]
            gone = max(twins, key=lambda slot: slot.chosen)
            gone.played, gone.chosen = True, False
        for card in (now - held).elements():
            if back := next((s for s in self._slots if s.played and s.card == card), None):
                back.played = False
            else:
                self._slots.append(Slot(card, next(self._numbers)))
        if not view.can_undo:
            self._slots = self.slots
        if self.new is None or self.new.card != view.drawn:
            self.new = next((s for s in reversed(self.slots) if s.card == view.drawn), None)

    def arrange(self, rules: Rules, order: Order) -> None:
        self.put_in_order(in_order(rules, self.cards, order))

    def put_in_order(self, cards: Cards) -> None:
        """Those that are not among `cards` go last."""
        unplaced = self.slots
        played = [slot for slot in self._slots if slot.played]
        placed = []
        for card in cards:
            if slot := next((slot for slot in unplaced if slot.card == card), None):
                unplaced.remove(slot)
                placed.append(slot)
        self._slots = placed + unplaced + played

    def move(self, index: int, to: int) -> None:
        slot = self.slots[index]
        for _ in range(abs(to - index)):
            self.shift([slot], 1 if to > index else -1)

    def choose_only(self, cards: Iterable[Card]) -> None:
        wanted = Counter(cards)
        for slot in self.slots:
            slot.chosen = wanted[slot.card] > 0
            wanted[slot.card] -= 1

    def shift(self, moving: list[Slot], step: int) -> None:
        """Move cards one place left (-1) or right (1), as far as there is room."""
        for slot in moving[::-step]:
            slots = self.slots
            target = slots.index(slot) + step
            if 0 <= target < len(slots) and slots[target] not in moving:
                here, there = self._slots.index(slot), self._slots.index(slots[target])
                self._slots[here], self._slots[there] = slots[target], slot
