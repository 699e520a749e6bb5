"""Bots and the coach for an event loop, which never waits for `hard` to think."""

import logging
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TypeVar

import trio
from msgspec import DecodeError, json

from loba_common.advice import Advice, Level
from loba_common.events import Events
from loba_common.moves import Move
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.coach import hints
from loba_server.bots.levels.by_level import move_of
from loba_server.bots.workers.reviewer import reviewed
from loba_server.bots.workers.worker import ANSWER_MARK
from loba_server.children import start_child

THINKING_SECONDS = 1
# Windows, with a virus scanner, takes seconds to start Python. A client waits 12 for a hint.
STARTING_SECONDS = 8
# A worker that is only slow is worth keeping; one that is silent this long is not.
HUNG_SECONDS = 10
WORKER = (sys.executable, "-P", "-m", "loba_server.bots.workers.worker")

logger = logging.getLogger(__name__)

T = TypeVar("T")
_MOVE: json.Decoder[Move | None] = json.Decoder(Move | None)
_ADVICE: json.Decoder[Advice | None] = json.Decoder(Advice | None)


class BotRunner:
    """One worker process answers in turn: a move takes it milliseconds."""

    review = staticmethod(reviewed)  # in another process, so it is in nobody's way

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._queue = trio.StrictFIFOLock()
        self._worker: trio.Process | None = None
        self._asked_at: float | None = None  # while the worker owes an answer
        self._received = b""
        self._patience = STARTING_SECONDS
        self._falling_back = False
        self._last_complaint = b""

    async def move(self, level: Level, rules: Rules, view: View, log: Events) -> Move:
        await trio.lowlevel.checkpoint()
        if level in ("easy", "normal") or not view.my_turn:
            return move_of(level, rules, view, log)
        move = await self._think((rules, view, log, level), _MOVE)
        return move or move_of("normal", rules, view, log)

    async def advise(self, rules: Rules, view: View, log: Events) -> Advice:
        """The move of `hard`, or of `normal` if that does not come in time, and why."""
        advice = await self._think((rules, view, log, None), _ADVICE)
        return advice or hints.advise_at_once(rules, view, log)

    async def stop_worker(self) -> None:
        self._log_complaint(self._received)
        worker, self._worker, self._asked_at, self._received = self._worker, None, None, b""
        if worker:
            worker.kill()
            assert worker.stdio is not None
            with trio.CancelScope(shield=True):
                await worker.stdio.aclose()
                await worker.wait()

    async def _think(self, question: object, answers: json.Decoder[T | None]) -> T | None:
        answer, died = None, False
        with trio.move_on_after(self._patience):
            async with self._queue:
                try:
                    answer = answers.decode(await self._ask(json.encode(question)))
                except (OSError, EOFError, DecodeError, trio.BrokenResourceError) as error:
                    died = True
                    self._received = self._received or repr(error).encode()
                    await self.stop_worker()
        # The successor of one that hung gets no time to start, or every move might wait as long.
        self._patience = STARTING_SECONDS if died else THINKING_SECONDS
        if answer is None and not self._falling_back:
            logger.warning("Hard bots got no answer from their worker, and play as normal for now")
        self._falling_back = answer is None
        return answer

    async def _ask(self, question: bytes) -> bytes:
        if self._asked_at is not None and trio.current_time() > self._asked_at + HUNG_SECONDS:
            with trio.move_on_after(THINKING_SECONDS / 10):
                await self._answer()
            if self._asked_at is not None:
                await self.stop_worker()
        if self._asked_at is not None:
            await self._answer()  # to someone who gave up waiting
        self._worker = self._worker or await start_child(self._command, low_priority=True)
        assert self._worker.stdin is not None
        try:
            await self._worker.stdin.send_all(question + b"\n")
        except trio.BrokenResourceError:
            pass  # it has died, and its last words are still to be read
        except trio.Cancelled:
            await self.stop_worker()  # it may have got half a line
            raise
        self._asked_at = trio.current_time()
        return await self._answer()

    async def _answer(self) -> bytes:
        assert self._worker is not None and self._worker.stdout is not None
        while b"\n" not in self._received.partition(ANSWER_MARK)[2]:
            if not (more := await self._worker.stdout.receive_some()):
                raise EOFError("it has ended")
            self._received += more
        complaint, _, rest = self._received.partition(ANSWER_MARK)
        self._log_complaint(complaint)
        answer, _, self._received = rest.partition(b"\n")
        self._asked_at = None
        return answer

    def _log_complaint(self, complaint: bytes) -> None:
        """A fault tends to come again with every move, and is logged once."""
        if complaint and complaint != self._last_complaint:
            self._last_complaint = complaint
            logger.error("The bots' worker: %s", complaint.decode(errors="replace").strip())


@asynccontextmanager
async def open_bot_runner(command: Sequence[str] = WORKER) -> AsyncIterator[BotRunner]:
    """The worker starts with the first question for `hard`, and ends with the block."""
    bot_runner = BotRunner(command)
    try:
        yield bot_runner
    finally:
        await bot_runner.stop_worker()
