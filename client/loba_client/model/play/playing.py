"""At the table, during a hand."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Menu
from loba_client.model.places import AtTable
from loba_client.model.play.coaching import hint_words, rest_of_a_hint
from loba_client.model.play.play_options import PlayOption, play_phrase
from loba_client.model.play.selection import Selection
from loba_client.model.play.sheet_turn import sheet_actions
from loba_client.model.play.steps import Marks, marks_of, steps_of
from loba_client.model.play.turn_status import turn_status
from loba_client.model.session.context import Context
from loba_client.model.session.settings import ORDERS
from loba_client.texts import Phrase, Words
from loba_common.legality import after_play, is_legal
from loba_common.moves import Discard, Draw, EndTurn, Move, MoveTop, Play, Undo, cards_of
from loba_common.refusal import Refusal
from loba_common.view import View
from loba_protocol.messages import Message
from loba_protocol.tables import AskHint, Hint


class Playing(AtTable):
    def __init__(self, context: Context, view: View) -> None:
        super().__init__(context)
        self.selection = Selection(self.table.rules, view, context.settings.now.order)
        self.view = view
        self.hint: Sequence[Move] = ()  # what is left of the hinted turn
        self.hint_words: Words = ""

    @property
    def marks(self) -> Marks:
        return marks_of(steps_of(self.hint, self.view.discard), self.selection.hand.slots)

    @property
    def hinted(self) -> str | None:
        """The action that makes the hint's next move, unless other cards have been chosen."""
        if not self.hint:
            return None
        move = self.hint[0]
        thrown = (move.card,) if isinstance(move, Discard) else ()
        cards = cards_of(move) if isinstance(move, Play) else thrown
        as_hinted = sorted(self.selection.cards) == sorted(cards)
        return _action_for(move, self.selection) if as_hinted else None

    def status(self) -> list[Words]:
        if self.hinted == "discard":  # though the card might be laid off
            return [Phrase("status.your_turn"), Phrase("status.discard", card=self.selection.cards)]
        return turn_status(self.context, self.table, self.selection)

    def actions(self) -> Iterator[Action]:
        lesson = self.context.lesson
        taught = _action_for(lesson.move, self.selection) if lesson and lesson.move else None
        if self.view.hand:
            for each in self._turn_actions():
                yield each if taught in (None, each.name) else each._replace(open=False)
            yield from self._hand_actions()
        yield from super().actions()

    def heard(self, message: Message) -> None:
        if isinstance(message, View) and message != self.view:
            rest = self.hint[1:] if self._follows_the_hint(message) else ()
            self.view, self.hint = message, ()
            self.selection.follow(message)
            if message.my_turn:
                self.context.notice = self.context.advice = None
                self._show_hint(rest, partial(rest_of_a_hint, rest, message))
        elif isinstance(message, Hint) and message.seq == self.view.seq:
            advice = message.advice
            self._show_hint(advice.turn, partial(hint_words, advice, self.view, self.session.names))

    def play(self, onto: int | None = None, *, laying_off: bool | None = None) -> None:
        """Play the chosen cards. `laying_off` says which is meant where both would do."""
        selection = self.selection
        try:
            options = selection.options(onto)
        except Refusal as refusal:
            if refusal.reason in ("fits_nowhere", "meld_too_short") and selection.may_discard():
                raise Refusal("enter_never_discards", card=selection.discard().card) from None
            raise
        self.offer([each for each in options if (each.onto is not None) == laying_off] or options)

    def offer(self, options: list[PlayOption]) -> None:
        """Make the only play, or ask which."""
        if len(options) == 1:
            self._move(*options[0].steps)
            return
        items = [
            Action(f"option:{index}", partial(self._move, *each.steps), play_phrase(each))
            for index, each in enumerate(options)
        ]
        menu = Menu("which", Phrase("ask.which"), lambda: items, numbered=True)
        menu.basis = lambda: self.session.view
        self.context.open(menu)

    def _turn_actions(self) -> Iterator[Action]:
        view, selection, free = self.view, self.selection, self.table.rules.take == "free"
        drawing = view.my_turn and view.phase == "draw"
        playing = view.my_turn and not drawing
        if self.table.rules.turn == "sheet":
            yield from sheet_actions(view, self._move)
        else:
            yield action("draw", partial(self._move, Draw("stock")), drawing)
            label = "put_back" if selection.taking and not free else "take"
            yield action("take", self._take, drawing and (free or selection.suggestions), label)
        possible = selection.possible()
        label = "lay_off" if possible and possible[0].onto is not None else "meld"
        label = "swap" if possible and possible[0].swaps else label
        yield action("play", self.play, possible, label)
        yield action("discard", self._discard, playing and selection.may_discard())
        yield action("suggest", partial(selection.suggest, 1), selection.suggestions)
        yield action("undo", partial(self._move, Undo()), view.can_undo)
        # The pile is taken from before the draw, and thrown onto after it.
        yield Action("pile:discards", self._discard if playing else self._take)
        for index, option in enumerate(selection.suggestions):
            yield Action(f"propose:{index}", partial(selection.propose, option))
        fitted = {option.onto for option in possible}
        for index in range(len(view.melds)):
            yield Action(f"meld:{index}", partial(self.play, index), open=index in fitted)

    def _hand_actions(self) -> Iterator[Action]:
        selection = self.selection
        pointing = selection.cursor is not None or selection.hand.chosen
        for index in range(len(self.view.hand)):
            yield Action(f"card:{index}", partial(selection.toggle, index))
        yield action("clear", self._clear, pointing or selection.taking)
        yield action("shift_left", partial(selection.shift, -1), pointing)
        yield action("shift_right", partial(selection.shift, 1), pointing)
        yield action("order", self._next_order)
        yield action("hint", self.context.sender(AskHint()), self.table.hints and self.view.my_turn)

    def _move(self, *steps: Move) -> None:
        self.session.move(steps)

    def _show_hint(self, moves: Sequence[Move], words: Callable[[str], Words]) -> None:
        if moves and is_legal(self.table.rules, self.view, moves[0]):
            self.selection.prepare(moves[0])
            self.hint, self.hint_words = moves, words(_action_for(moves[0], self.selection))
            self.context.advice = self.hint_words

    def _follows_the_hint(self, now: View) -> bool:
        move, before = next(iter(self.hint), None), self.view
        if isinstance(move, Play):
            return sorted(now.hand) == sorted(after_play(self.table.rules, before, move)[0])
        return move == Draw("discard") and now.stock == before.stock

    def _clear(self) -> None:
        self.selection.clear()
        self.hint = ()

    def _take(self) -> None:
        if self.table.rules.take == "free" or not self.view.my_turn or self.view.phase != "draw":
            self._move(Draw("discard"))
        else:
            self.selection.toggle_taking()

    def _discard(self) -> None:
        self._move(self.selection.discard())

    def _next_order(self) -> None:
        settings = self.context.settings
        order = ORDERS[(ORDERS.index(settings.now.order) + 1) % len(ORDERS)]
        settings.remember(order=order)
        self.selection.hand.arrange(self.table.rules, order)
        self.context.advice = Phrase("status.ordered", order=Phrase(f"order.{order}"))


def _action_for(move: Move, selection: Selection) -> str:
    if isinstance(move, Play) and move.take and not selection.taking:
        return "take"
    if isinstance(move, Draw):
        return "draw" if move.source == "stock" else "take"
    if isinstance(move, MoveTop):
        return "draw" if move.to == "discard" else "bury"
    return {Discard: "discard", EndTurn: "end_turn"}.get(type(move), "play")
