"""Where each key goes: to its binding, into a queue behind a move, or nowhere."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from loba_client.model.client import Client
from loba_client.model.dialogs import Menu
from loba_client.model.places import Outside
from loba_client.model.play.playing import Playing
from loba_client.model.play.scores import Scores
from loba_client.model.session.narration import Entry
from loba_client.model.session.session import SessionListener
from loba_client.model.table.leaving import ways_out
from loba_client.texts import Phrase, Words
from loba_client.tui.bindings import Binding, dialog_bindings, place_bindings
from loba_client.tui.cursors import Cursors
from loba_client.tui.slips import StraySentence, UnseenScreen
from loba_common.refusal import Refusal
from loba_protocol.messages import Message

# These make no move, so they are never held back or ignored.
_HARMLESS_KEYS = ("t", "?", "q")


class Keyboard(SessionListener):
    def __init__(self, client: Client, redraw: Callable[[], None]) -> None:
        self.client = client
        self.cursors = Cursors()
        self.clock: Callable[[], float] = time.monotonic
        self._session = client.session
        self._redraw = redraw
        self._place = client.place
        self._sentence = StraySentence()
        self._unseen = UnseenScreen()
        self._typed_ahead: deque[str] = deque()
        self.take_back_escape: Callable[[], None] = lambda: None
        client.session.listeners.append(self)

    def key_bar(self) -> list[tuple[str, Words]]:
        if question := self.client.question:  # the text field answers these two keys itself
            return [
                ("enter", Phrase("action.send" if question.chat else "action.ok")),
                ("escape", Phrase("action.quit" if question.required else "action.close")),
            ]
        if self._session.stood_in_for:
            return [("enter", Phrase("action.take_over"))]
        labels: dict[str, Words | None] = {}
        unseen = self._seconds_until_seen()
        for key, _, label in self._bindings():
            labels.setdefault(key, None if unseen and key not in _HARMLESS_KEYS else label)
        return [(key, label) for key, label in labels.items() if label]

    def seconds_to_redraw(self) -> float | None:
        """When the screen changes by itself, if ever."""
        ends, now = self._session.turn_ends, self.clock()
        round_clock = self._session.tournament.seconds_to_tick if self._session.tournament else None
        turn_clock = (ends - now) % 1 if ends and ends > now else round_clock
        return (
            self._seconds_until_seen() or turn_clock or (1 if self._session.just_said() else None)
        )

    def shown(self, hidden_lines: int, log_step: int) -> None:
        if self.client.dialog is None:
            self._unseen.shown_at = min(self._unseen.shown_at, self.clock())
        cursors = self.cursors
        offered = cursors.hidden_lines, bool(cursors.log_step)
        cursors.hidden_lines, cursors.log_step = hidden_lines, log_step
        if offered != (hidden_lines, bool(log_step)) and self.client.dialog:
            self._redraw()  # the key bar offers scrolling only where there is more

    def press(self, key: str) -> None:
        """A key or a click, other than typing at a question."""
        client = self.client
        if key == "escape":
            self.take_back_escape = self._way_back()
        if self._session.stood_in_for and not self._session.trouble:
            client.do("take_over")
            return
        self._sentence.key_pressed(self.clock())
        if self._sentence.noticed:
            return
        if key not in _HARMLESS_KEYS and client.dialog is None:
            if isinstance(client.place, Scores) and self._unseen.ignores_key(self.clock()):
                return
            if self._session.moving:
                # `s 4 x` typed in one breath means the hand as it will be after the draw.
                self._typed_ahead.append(key)
                return
        self._run(key, self._bindings())
        return

    def interrupt(self) -> None:
        """Ctrl-C asks once, as `q` does."""
        client = self.client
        if (
            self._open_menu("leaving")
            or isinstance(client.place, Outside)
            or (client.question and client.question.required)
        ):
            client.quit()
        else:
            client.question = None
            client.open(ways_out(client))

    def heard(self, message: Message) -> None:
        self._follow_the_place()
        while self._typed_ahead and not self._session.moving:
            # They were meant for the table, whatever has been opened over it since.
            meant = dialog_bindings if self._open_menu("which") else place_bindings
            self._run(self._typed_ahead.popleft(), meant(self.client, self.cursors))
        self._redraw()

    def logged(self, entry: Entry) -> None:
        if self.cursors.log_scroll:
            self.cursors.scroll_log(1, len(self._session.log))
        self._redraw()

    def refused(self, why: Words) -> None:
        self._typed_ahead.clear()

    def changed(self) -> None:
        self._typed_ahead.clear()
        self._follow_the_place()
        self._redraw()

    def _way_back(self) -> Callable[[], None]:
        """Undoes what Esc is about to do, unless the game moves on first."""
        client, view = self.client, self._session.view
        dialog, place, waiting = client.dialog, client.place, len(self._typed_ahead)
        selection = place.selection if isinstance(place, Playing) else None
        held = selection and (selection.hand.chosen, selection.taking, selection.cursor)

        def go_back() -> None:
            if len(self._typed_ahead) > waiting:
                self._typed_ahead.pop()
            elif client.place is not place or self._session.view is not view:
                return
            elif dialog:
                client.open(dialog)
            elif selection and held:
                chosen, selection.taking, selection.cursor = held
                selection.hand.choose_only(chosen)

        return go_back

    def _follow_the_place(self) -> None:
        if self._place is not self.client.place:
            self._place, self._unseen = self.client.place, UnseenScreen()
            self._typed_ahead.clear()

    def _bindings(self) -> Iterator[Binding]:
        return (dialog_bindings if self.client.dialog else place_bindings)(
            self.client, self.cursors
        )

    def _open_menu(self, name: str) -> Menu | None:
        dialog = self.client.dialog
        return dialog if isinstance(dialog, Menu) and dialog.name == name else None

    def _seconds_until_seen(self) -> float:
        at_the_scores = isinstance(self.client.place, Scores) and self.client.dialog is None
        return self._unseen.seconds_until_seen(self.clock()) if at_the_scores else 0

    def _run(self, key: str, bindings: Iterator[Binding]) -> None:
        scroll, stray = self.cursors.log_scroll, partial(self._stray, key)
        if not self.client.run(next((each.run for each in bindings if each.key == key), stray)):
            self._typed_ahead.clear()
        if self.cursors.log_scroll == scroll and not key.endswith("up"):
            self.cursors.log_scroll = 0

    def _stray(self, key: str) -> None:
        self._sentence.key_meant_nothing(key)
        if len(key) == 1 and (leaving := self._open_menu("leaving")):
            self.client.close(leaving)  # the `q` was the start of a word
        if self._sentence.noticed:
            raise Refusal("stray_letters")
