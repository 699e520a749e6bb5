"""Which mode the full-screen client is in, and where each key goes."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from loba_client.controls.chatter import Chatter
from loba_client.controls.dialogs import Leaving, Managing, Preferences, history_menu
from loba_client.controls.menu import Item, Menu, numbered
from loba_client.controls.mode import Action, Mode, Prompt, action
from loba_client.controls.pages import Page, Replaying
from loba_client.controls.playing import Playing, WhichPlay
from loba_client.controls.rooms import Entrance, Lobby, Waiting
from loba_client.controls.scores import Scores
from loba_client.evening import Evening
from loba_client.narration import Entry
from loba_client.session import Listener
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_client.wording import advice_phrase
from loba_common.legality import is_legal
from loba_common.moves import Play
from loba_common.refusal import Refusal
from loba_common.view import View
from loba_protocol import messages as ms
from loba_protocol.requests import Back, Request, Say
from loba_protocol.text import checked_chat

# These make no move, so they are never held back or ignored.
_HARMLESS_KEYS = ("t", "?", "q")


class Ui(Listener):
    def __init__(self, evening: Evening, quit: Callable[[], None]) -> None:
        self.evening = evening
        self.session = evening.session
        self.settings = evening.settings
        self.quit = quit
        self.clock: Callable[[], float] = time.monotonic
        self.on_change: Callable[[], None] = lambda: None

        self.base: Mode = Entrance(self)
        self.overlays: list[Mode] = []
        self.prompt: Prompt | None = None
        self.doorway: Sequence[Words] = ()  # what is being done or asked on the way in
        # Each takes the status line until the next key. Only a warning outlasts a change of scene.
        self.warning: Words | None = None
        self.notice: Words | None = None
        self.advice: Words | None = None
        self.log_scroll = 0  # in entries, from the newest

        self._place: tuple[object, ...] = ()
        self._chatter = Chatter()
        self._typed_ahead: deque[str] = deque()
        self.session.listener = self
        for entry in self.session.log:
            self.logged(entry)

    @property
    def mode(self) -> Mode:
        return self.overlays[-1] if self.overlays else self.base

    def status(self) -> list[Words]:
        if words := self.notice or self.advice or self.warning:
            return [words]
        if self.session.trouble and not self.overlays:
            return [self.session.trouble]
        if self.prompt and self.prompt.chat and self.session.awaited:
            return [Phrase("status.chatting")]
        return [Phrase("status.stood_in")] if self.session.stood_in_for else self.mode.status()

    def actions(self) -> list[Action]:
        """Where two have the same key, the first counts."""
        if prompt := self.prompt:
            # The text field answers these two keys itself; they are here for the key bar.
            return [
                action("enter", lambda: None, "send" if prompt.chat else "ok"),
                action("escape", lambda: None, "quit" if prompt.required else "close"),
            ]
        if self.session.stood_in_for:
            return [action("enter", lambda: None, "take_over")]
        unseen = isinstance(self.mode, Scores) and self.mode.seconds_until_seen()
        return [each for each in self.mode.actions() if not unseen or each.key in _HARMLESS_KEYS]

    def seconds_to_redraw(self) -> float | None:
        """When the screen changes by itself, if ever."""
        if isinstance(self.mode, Scores) and (seconds := self.mode.seconds_until_seen()):
            return seconds
        ends = self.session.turn_ends
        return (ends - self.clock()) % 1 if ends and ends > self.clock() else None

    def press(self, key: str) -> None:
        """A key or a click, other than typing at a prompt."""
        mode = self.mode
        if self.session.stood_in_for and not self.session.trouble:
            self.session.outbox.send(Back())
            return
        self._chatter.key_pressed(self.clock())
        if self._chatter.noticed:
            return
        if key not in _HARMLESS_KEYS:
            if isinstance(mode, Scores) and mode.ignores_key():
                return
            if mode is self.base and self.session.moving:
                # `s 4 x` typed in one breath means the hand as it will be after the draw.
                self._typed_ahead.append(key)
                return
        self._run(key, mode)

    def interrupt(self) -> None:
        """Ctrl-C asks once, as `q` does."""
        if isinstance(self.mode, Leaving) or isinstance(self.base, Entrance):
            self.quit()
        else:
            self.prompt = self.prompt if self.prompt and self.prompt.required else None
            self.open(Leaving(self))

    def submit(self, text: str) -> bool:
        """Whether the prompt took the text; if not, it stays to be put right."""
        prompt = self.prompt
        assert prompt
        self.notice = None
        try:
            prompt.submit(text)
        except Refusal as refusal:
            self.notice = refusal_phrase(refusal)
            return False
        # Chat stays open, or the rest of a conversation would be played as moves.
        if not (prompt.chat and text.strip()):
            self.prompt = None
        return True

    def dismiss_prompt(self) -> None:
        if self.prompt and self.prompt.required:
            self.quit()
        else:
            self.prompt = self.notice = None

    def open(self, overlay: Mode) -> None:
        self.overlays.append(overlay)

    def sender(self, request: Request) -> Callable[[], None]:
        return partial(self.session.outbox.send, request)

    def talk(self) -> None:
        def say(text: str) -> None:
            if text.strip():
                self.session.outbox.send(Say(checked_chat(text)))

        self.prompt = Prompt(Phrase("ask.say"), say, chat=True)

    def scroll_log(self, entries: int) -> None:
        self.log_scroll = max(0, min(self.log_scroll + entries, len(self.session.log) - 1))

    def tell(self, words: Words) -> None:
        self.doorway = [words]
        self.on_change()

    async def ask(self, lines: Sequence[Words], proposal: str = "", *, secret: bool = False) -> str:
        answer: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.doorway = lines[:-1]
        label = Phrase("ask.propose", question=lines[-1], proposal=proposal)
        self.prompt = Prompt(
            label if proposal else lines[-1], answer.set_result, secret=secret, required=True
        )
        self.on_change()
        return await answer or proposal

    async def pick(self, question: Words, options: Sequence[Words]) -> int:
        answer: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        items = [Item(words, partial(answer.set_result, n)) for n, words in enumerate(options)]
        menu = Menu(self, Phrase("ask.title"), numbered(items), question)
        menu.required = True
        self.doorway, self.prompt = (), None
        self.open(menu)
        self.on_change()
        return await answer

    def heard(self, message: ms.Message) -> None:
        self._follow_session()
        base = self.base
        match message:
            case View() if isinstance(base, Playing) and message.seq != base.view.seq:
                base.selection.follow(message)
                self._close_all(WhichPlay)
                if message.my_turn:
                    self.notice = self.advice = None
            case ms.TableInfo():
                self._close_all(Managing)
            case ms.Hint() if isinstance(base, Playing) and message.seq == base.view.seq:
                if is_legal(base.table.rules, base.view, message.advice.move):
                    base.selection.prepare(message.advice.move)
                    self.advice = advice_phrase(message.advice)
                    if isinstance(message.advice.move, Play):
                        self.advice = Phrase("advice.with_enter", hint=self.advice)
            case ms.Games() if message.games:
                self.open(history_menu(self, message))
            case ms.Games():
                self.advice = Phrase("history.none")
        while self._typed_ahead and not self.session.moving:
            # They were meant for the table, whatever has been opened over it since.
            meant_for = self.mode if isinstance(self.mode, WhichPlay) else self.base
            self._run(self._typed_ahead.popleft(), meant_for)
        self.on_change()

    def logged(self, entry: Entry) -> None:
        if self.log_scroll:
            self.scroll_log(1)
        if entry.kind == "alarm":
            self.warning = entry.words
        self.on_change()

    def refused(self, why: Words) -> None:
        self._typed_ahead.clear()
        self.notice = why

    def link_changed(self) -> None:
        self._typed_ahead.clear()
        self._follow_session()
        self.on_change()

    def _run(self, key: str, mode: Mode) -> None:
        self.notice = self.advice = self.warning = None
        scroll = self.log_scroll
        stray = partial(self._stray, key)
        try:
            next((each.run for each in mode.actions() if each.key == key), stray)()
        except Refusal as refusal:
            self.refused(refusal_phrase(refusal))
        if self.log_scroll == scroll and not key.endswith("up"):
            self.log_scroll = 0

    def _stray(self, key: str) -> None:
        self._chatter.key_meant_nothing(key)
        if len(key) == 1:
            self._close_all(Leaving)  # the `q` was the start of a word
        if self._chatter.noticed:
            raise Refusal("stray_letters")

    def _close_all(self, kind: type[Mode]) -> None:
        self.overlays = [overlay for overlay in self.overlays if not isinstance(overlay, kind)]

    def _follow_session(self) -> None:
        table, view = self.session.table, self.session.view
        place = (
            self.session.welcome is None,
            table and table.table,
            view and (view.hand_no, view.result is None, view.winner),
        )
        if place == self._place:
            return
        self._place = place
        self._typed_ahead.clear()
        self.notice = self.advice = None
        # What is being read stays; a question about the place that we have left goes.
        kept = Page | Replaying | Preferences
        self.overlays = [each for each in self.overlays if isinstance(each, kept)]
        if self.session.welcome is None:
            self.base = Entrance(self)
        elif view:
            self.base = Scores(self) if view.result else Playing(self, view)
        else:
            self.base = Waiting(self) if table else Lobby(self)
