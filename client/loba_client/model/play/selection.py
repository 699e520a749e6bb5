"""What the player is about to do: the chosen cards, and the moves that they mean."""

from loba_client.model.play.hand import Hand, in_order
from loba_client.model.play.play_options import (
    PlayOption,
    option_of,
    options_for,
    options_onto,
    suggestions,
)
from loba_client.model.session.settings import Order
from loba_common.cards import Cards, without
from loba_common.legality import check, is_legal
from loba_common.moves import Discard, Draw, Move, Play
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_common.view import View


class Selection:
    """Lasts for one hand."""

    def __init__(self, rules: Rules, view: View, order: Order) -> None:
        self.rules = rules
        self.view = view
        self.hand = Hand()
        self.hand.deal(in_order(rules, view.hand, order))
        self.hand.follow(view)
        self.suggestions = suggestions(rules, view)
        self.taking = False  # the discard has joined the selection
        self.cursor: int | None = None
        self.why_impossible: Refusal | None = None  # as `possible` last found
        self._proposed: PlayOption | None = None
        self._possible: tuple[object, list[PlayOption]] = None, []

    @property
    def cards(self) -> Cards:
        return self.hand.chosen + self._taken

    @property
    def _taken(self) -> Cards:
        return (self.view.discard,) if self.taking and self.view.discard else ()

    def follow(self, view: View) -> None:
        if self.view.my_turn and not view.my_turn:
            self.cursor = None
        self.view = view
        self.hand.follow(view)
        self.suggestions = suggestions(self.rules, view)
        self.taking, self._proposed = False, None
        if self.cursor is not None:
            self.cursor = min(self.cursor, len(view.hand) - 1) if view.hand else None

    def toggle(self, index: int) -> None:
        slot = self.hand.slots[index]
        slot.chosen, self._proposed = not slot.chosen, None

    def toggle_taking(self) -> None:
        if not self.suggestions:
            check(self.rules, self.view, Draw("discard"))
        self.taking, self._proposed = not self.taking, None

    def move_cursor(self, step: int) -> None:
        start = self.cursor if self.cursor is not None else min(0, -step)
        self.cursor = (start + step) % len(self.view.hand)

    def shift(self, step: int) -> None:
        """Move the card under the cursor, or else the chosen ones."""
        slots = self.hand.slots
        if self.cursor is not None:
            held = slots[self.cursor]
            self.hand.shift([held], step)
            self.cursor = self.hand.slots.index(held)
        elif self.hand.chosen:
            self.hand.shift([slot for slot in slots if slot.chosen], step)
        else:
            raise Refusal("choose_first")

    def clear(self) -> None:
        self.hand.choose_only(())
        self.taking, self.cursor, self._proposed = False, None, None

    def suggest(self, step: int) -> None:
        if not self.suggestions:
            raise Refusal("no_play" if self.view.my_turn else "not_your_turn")
        proposed = self._proposed
        at = self.suggestions.index(proposed) if proposed in self.suggestions else min(0, -step)
        self.propose(self.suggestions[(at + step) % len(self.suggestions)])

    def prepare(self, move: Move) -> None:
        """Choose a move's cards, so that only the move itself is left."""
        self.clear()
        if isinstance(move, Play):
            self.propose(option_of(self.rules, self.view, move))
        elif isinstance(move, Discard):
            self.hand.choose_only((move.card,))

    def choose(self, cards: Cards, *, taking: bool = False) -> None:
        """With `taking`, the discard joins them, whether or not it is among `cards`."""
        self.clear()
        self.taking = taking
        named = self._taken if self.view.discard in cards else ()
        self.hand.choose_only(without(cards, named))

    def options(self, onto: int | None = None) -> list[PlayOption]:
        if self._proposed and onto is None:
            return [self._proposed]
        if not self.cards:
            raise Refusal("choose_first")
        if onto is None:
            return options_for(self.rules, self.view, self.cards, take=self.taking)
        return options_onto(self.rules, self.view, onto, self.cards, take=self.taking)

    def possible(self) -> list[PlayOption]:
        """Remembered, because each part of the screen asks at every redraw."""
        question = self.view, self.cards, self.taking, self._proposed
        if question != self._possible[0]:
            try:
                self._possible = question, self.options()
            except Refusal as refusal:
                self._possible, self.why_impossible = (question, []), refusal
        return self._possible[1]

    def discard(self) -> Discard:
        chosen = self.hand.chosen or (self.view.hand if len(self.view.hand) == 1 else ())
        if len(chosen) != 1 and self.view.my_turn and self.view.phase == "play":
            raise Refusal("choose_one")
        return Discard((chosen or self.view.hand)[0])

    def may_discard(self) -> bool:
        try:
            return self.view.my_turn and is_legal(self.rules, self.view, self.discard())
        except Refusal:
            return False

    def propose(self, option: PlayOption) -> None:
        self.choose(option.cards, taking=option.steps[0].take)
        self._proposed = option
