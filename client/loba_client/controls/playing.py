"""At the table, during a hand."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from loba_client.controls.menu import Item, Menu, numbered
from loba_client.controls.mode import Action, action
from loba_client.controls.rooms import AtTable
from loba_client.hand import ORDERS
from loba_client.meanings import Meaning, meanings_onto
from loba_client.selection import Selection
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_client.wording import meaning_phrase
from loba_common.cards import Cards, without
from loba_common.legality import is_legal
from loba_common.melds import MIN_MELD
from loba_common.moves import Discard, Draw, LayOff, Move, PutDown, Undo, cards_of
from loba_common.refusal import Refusal
from loba_common.view import View
from loba_protocol.requests import AskHint

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui

CARD_KEYS = "1234567890"


class WhichPlay(Menu):
    """Closed whenever the game moves on."""


class Playing(AtTable):
    def __init__(self, ui: "Ui", view: View) -> None:
        super().__init__(ui)
        self.selection = Selection(self.table.rules, view, ui.settings.now.order)

    @property
    def view(self) -> View:
        return self.selection.view

    def status(self) -> list[Words]:
        if not self.view.my_turn:
            return self._about_others()
        tutor = self.ui.evening.tutor
        if tutor and tutor.lesson.move:
            return [self._instruction(tutor.lesson.move)]
        return [Phrase("status.your_turn"), *self._about_my_turn()]

    def actions(self) -> Iterator[Action]:
        tutor = self.ui.evening.tutor
        taught = _key_for(tutor.lesson.move) if tutor and tutor.lesson.move else None
        if self.view.hand:
            for each in self._turn_actions():
                yield each if taught in (None, each.key) else each._replace(label=None)
            yield from self._hand_actions()
        yield from super().actions()

    def _turn_actions(self) -> Iterator[Action]:
        view, selection, rules = self.view, self.selection, self.table.rules
        drawing = view.my_turn and view.phase == "draw"
        playing = view.my_turn and not drawing
        draw = partial(self._move, Draw("stock"))
        yield action("s", draw, "stock", drawing)
        may_take = drawing and (rules.take == "free" or selection.suggestions)
        putting_back = selection.taking and rules.take != "free"
        yield action("d", self._take, "put_back" if putting_back else "take", may_take)
        yield Action(
            " ", draw if selection.cursor is None else partial(selection.toggle, selection.cursor)
        )
        # Clicking the pile takes from it before the draw, and throws onto it after.
        yield Action("pile", self._discard if playing else self._take)
        possible = selection.possible()
        laying_off = possible and possible[0].onto is not None
        yield action("enter", self._play, "lay_off" if laying_off else "meld", possible)
        yield action("x", self._discard, "discard", playing and self._may_discard())
        yield action("tab", partial(selection.suggest, 1), "suggest", selection.suggestions)
        yield Action("s-tab", partial(selection.suggest, -1))
        yield action("u", partial(self._move, Undo()), "undo", view.can_undo)
        for index in range(len(view.melds)):
            yield Action(f"meld:{index}", partial(self._lay_off_on, index))

    def _hand_actions(self) -> Iterator[Action]:
        selection = self.selection
        pointing = selection.cursor is not None or selection.hand.chosen
        for index, key in enumerate(CARD_KEYS[: len(self.view.hand)]):
            yield Action(key, partial(selection.toggle, index))
        yield Action("left", partial(selection.move_cursor, -1))
        yield Action("right", partial(selection.move_cursor, 1))
        yield action("escape", selection.clear, "clear", pointing or selection.taking)
        yield action("<", partial(selection.shift, -1), "shift_left", pointing)
        yield action(">", partial(selection.shift, 1), "shift_right", pointing)
        yield action("o", self._next_order, "order")
        yield action("h", self.ui.sender(AskHint()), "hint", self.table.hints and self.view.my_turn)

    def _move(self, *steps: Move) -> None:
        self.session.move(steps)

    def _take(self) -> None:
        if self.table.rules.take == "free" or not self.view.my_turn or self.view.phase != "draw":
            self._move(Draw("discard"))
        else:
            self.selection.toggle_taking()

    def _may_discard(self) -> bool:
        try:
            return is_legal(self.table.rules, self.view, self.selection.discard())
        except Refusal:
            return False

    def _discard(self) -> None:
        self._move(self.selection.discard())

    def _play(self) -> None:
        try:
            self._settle(self.selection.meanings())
        except Refusal as refusal:
            if refusal.reason in ("fits_nowhere", "meld_too_short") and self._may_discard():
                raise Refusal("enter_never_discards", card=self.selection.discard().card) from None
            raise

    def _lay_off_on(self, index: int) -> None:
        selection = self.selection
        if not selection.cards:
            raise Refusal("choose_first")
        rules, take = self.table.rules, selection.taking
        self._settle(meanings_onto(rules, self.view, index, selection.cards, take=take))

    def _settle(self, meanings: list[Meaning]) -> None:
        if len(meanings) == 1:
            self._move(*meanings[0].steps)
            return
        items = [Item(meaning_phrase(each), partial(self._move, *each.steps)) for each in meanings]
        self.ui.open(WhichPlay(self.ui, Phrase("ask.which"), numbered(items)))

    def _next_order(self) -> None:
        settings = self.ui.settings
        order = ORDERS[(ORDERS.index(settings.now.order) + 1) % len(ORDERS)]
        settings.remember(order=order)
        self.selection.hand.arrange(self.table.rules, order)
        self.ui.advice = Phrase("status.ordered", order=Phrase(f"order.{order}"))

    def _about_others(self) -> list[Words]:
        view, player = self.view, self.table.players[self.view.turn]
        lines: list[Words] = []
        if view.seat is None or view.out[view.seat]:
            lines.append(Phrase("status.watching" if view.seat is None else "status.out"))
        if player.connected or player.stand_in:
            return [*lines, Phrase("status.their_turn", name=player.name)]
        key = "status.away_host" if self.session.is_host else "status.away"
        return [*lines, Phrase(key, name=player.name)]

    def _about_my_turn(self) -> list[Words]:
        view, selection = self.view, self.selection
        if possible := selection.possible():
            if len(possible) > 1:
                return [Phrase("status.several", cards=selection.cards)]
            return [meaning_phrase(possible[0]), Phrase("status.enter")]
        if view.phase == "draw" and not selection.taking:
            if self.table.rules.take == "free":
                return [Phrase("status.draw_or_take", card=view.discard or "")]
            key = "status.draw_or_play" if selection.suggestions else "status.draw"
            return [Phrase(key, card=view.discard or "")]
        if len(selection.cards) >= MIN_MELD:
            try:
                selection.meanings()
            except Refusal as refusal:
                return [refusal_phrase(refusal)]
        if selection.taking:
            return [Phrase("status.taking", card=view.discard or "")]
        if self._may_discard():
            return [Phrase("status.discard", card=selection.discard().card)]
        if selection.cards:
            return [Phrase("status.choose_more")]
        return [Phrase("status.can_play" if selection.suggestions else "status.must_discard")]

    def _instruction(self, move: Move) -> Phrase:
        if isinstance(move, Draw):
            return Phrase("do.stock" if move.source == "stock" else "do.take")
        assert isinstance(move, PutDown | LayOff | Discard)
        cards = (move.card,) if isinstance(move, Discard) else cards_of(move)
        verb = "discard" if isinstance(move, Discard) else "play"
        chosen = self.selection.hand.chosen
        if sorted(chosen) == sorted(cards):
            return Phrase(f"do.now_{verb}", cards=cards)
        if not set(chosen) <= set(cards):
            return Phrase("do.clear")
        return Phrase("do.choose", cards=cards, keys=self._keys_for(without(cards, chosen)))

    def _keys_for(self, cards: Cards) -> str:
        held = self.selection.hand.cards
        return " ".join(key for key, card in zip(CARD_KEYS, held, strict=False) if card in cards)


def _key_for(move: Move) -> str:
    if isinstance(move, Draw):
        return "s" if move.source == "stock" else "d"
    return "x" if isinstance(move, Discard) else "enter"
