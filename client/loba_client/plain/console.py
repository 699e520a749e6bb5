"""The plain client: print what happens, and read one command at a time."""

import asyncio
import sys
import textwrap
from collections.abc import Sequence

from loba_client.charset import in_ascii
from loba_client.evening import Evening
from loba_client.narration import Entry
from loba_client.plain import reports
from loba_client.plain.commands import Commands
from loba_client.plain.lines import Lines, open_lines
from loba_client.session import Listener
from loba_client.tasks import first_of
from loba_client.texts import Phrase, Texts, Words, refusal_phrase
from loba_client.wording import advice_phrase, game_phrase
from loba_common.refusal import Refusal
from loba_common.view import View
from loba_protocol import messages as ms
from loba_protocol.requests import Back

# Short enough that no terminal of 80 columns wraps a line of chat, even of wide characters.
_CHAT_WIDTH = 38


class Console(Listener):
    def __init__(self, evening: Evening) -> None:
        self.evening = evening
        self.session = evening.session
        self.session.listener = self
        self._commands = Commands(self)
        self._changed = asyncio.Event()
        self._lines: Lines
        self._answers: asyncio.Queue[str] = asyncio.Queue()
        self._asking: bool | None = None  # whether the awaited answer is a secret; None if none is
        self._waiting_room: tuple[object, ...] = ()
        self._scored: tuple[object, ...] = ()
        self._was_awaited = False
        self._lesson = ""

    async def run(self) -> None:
        """Raises `EOFError` when the player quits or the input ends."""
        with open_lines(self._completions) as self._lines:
            for entry in self.session.log:
                self.logged(entry)
            await first_of(self.evening.run(self), self._obey())

    def tell(self, *lines: Words) -> None:
        for words in lines:
            self._print(self._say(words))

    async def ask(self, lines: Sequence[Words], proposal: str = "", *, secret: bool = False) -> str:
        question = Phrase("ask.propose", question=lines[-1], proposal=proposal)
        self.tell(*lines[:-1], Phrase("plain.ask", question=question if proposal else lines[-1]))
        self._asking = secret
        self._changed.set()
        return await self._answers.get() or proposal

    async def pick(self, question: Words, options: Sequence[Words]) -> int:
        while True:
            typed = await self.ask([question, *_numbered(options), Phrase("plain.number")])
            if (index := _index(typed, options)) is not None:
                return index

    async def choose(self, question: Words, options: Sequence[Words]) -> int:
        """Like `pick`, from within a command, which any other answer calls off."""
        self.tell(question, *_numbered(options), Phrase("plain.number"))
        if (index := _index(await self._lines.read(), options)) is None:
            raise Refusal("called_off")
        return index

    def heard(self, message: ms.Message) -> None:
        solo = self.evening.solo
        match message:
            case ms.Tables() | ms.TableListed() | ms.TableInfo() if solo and solo.sitting_down:
                pass
            case ms.Tables():
                self.tell(*reports.lobby(self.session))
                self._waiting_room = ()
            case ms.TableListed(row=row):
                self.tell(reports.listed(row))
            case ms.TableInfo(status="waiting"):
                if self._waiting_room != (room := (message.commitment, message.host)):
                    self._waiting_room = room
                    self.tell(*reports.waiting_room(self.session, message))
            case View():
                self._report(message)
            case ms.Clock() if self.session.awaited:
                self.tell(Phrase("plain.clock", n=round(message.seconds)))
            case ms.Hint():
                self.tell(advice_phrase(message.advice))
            case ms.Games():
                self.tell(*(list(map(game_phrase, message.games)) or [Phrase("history.none")]))
        self._changed.set()

    def logged(self, entry: Entry) -> None:
        if entry.kind != "chat":
            self.tell(entry.words)
            return
        text = f"» {self._say(entry.speaker)}: {self._say(entry.words)}"
        width = 2 * _CHAT_WIDTH if text[1:].isascii() else _CHAT_WIDTH
        self._print(textwrap.fill(text, width, subsequent_indent="  "))

    def refused(self, why: Words) -> None:
        self.tell(why)

    def link_changed(self) -> None:
        self._changed.set()

    def _say(self, words: Words) -> str:
        return Texts(self.evening.language, symbols=False)(words)

    def _print(self, text: str) -> None:
        print(in_ascii(text) if self.evening.options.ascii else text, flush=True)

    def _report(self, view: View) -> None:
        session, table, tutor = self.session, self.session.table, self.evening.tutor
        assert table
        if view.result and self._scored != (hand := (table.game, view.hand_no)):
            self._scored = hand
            self.tell(*reports.result(table, view))
        if view.winner is not None:
            self.tell(*reports.game_over(session, view))
        elif view.my_turn:
            self.tell(*reports.my_turn(table.rules, view, self.evening.settings.now.order))
        if tutor and tutor.lesson.topic != self._lesson:
            self._lesson, move = tutor.lesson
            self.tell(Phrase(f"lesson.{self._lesson}"))
            if move:
                self.tell(Phrase("plain.type", command=reports.command_for(move)))
        if session.awaited and not self._was_awaited and self.evening.settings.now.alerts:
            _ring()
        self._was_awaited = session.awaited

    def _completions(self) -> list[str]:
        view = self.session.view
        return [*sorted(self._commands.by_name), *dict.fromkeys(view.hand if view else ())]

    def _ready_for_a_line(self) -> bool:
        # A script's next line waits for the last one's answer, and so acts on what it led to.
        idle = self.session.welcome is not None and not self.session.outbox.busy
        return idle or self._asking is not None

    async def _obey(self) -> None:
        while True:
            while not self._ready_for_a_line():
                self._changed.clear()
                await self._changed.wait()
            try:
                line = await self._lines.read(secret=bool(self._asking))
            except EOFError:
                if self._asking is not None:
                    raise
                line = "quit"  # which asks first, if the server is ours
            if self._asking is not None:
                self._asking = None
                self._answers.put_nowait(line)
                await asyncio.sleep(0)  # the asker acts on it before the next line is due
            elif line.strip():
                try:
                    if self.session.stood_in_for:
                        self.session.outbox.send(Back())
                    await self._commands.run(line)
                except Refusal as refusal:
                    self.tell(refusal_phrase(refusal))


def _numbered(options: Sequence[Words]) -> list[Phrase]:
    return [Phrase("plain.option", n=n, option=words) for n, words in enumerate(options, 1)]


def _index(typed: str, options: Sequence[Words]) -> int | None:
    numbers = [str(n) for n in range(1, len(options) + 1)]
    return numbers.index(typed.strip()) if typed.strip() in numbers else None


def _ring() -> None:
    if sys.__stdout__ and sys.__stdout__.isatty():
        print("\a", end="", file=sys.__stdout__, flush=True)
