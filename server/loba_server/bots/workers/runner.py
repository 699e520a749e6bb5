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
from loba_server.bots.levels.by_level import move_of
from loba_server.bots.workers.reviewer import reviewed
from loba_server.children import Child

THINKING_SECONDS = 1
# Windows, with a virus scanner, takes seconds to start Python. A client waits 12 for a hint.
STARTING_SECONDS = 8
# A worker that is only slow is worth keeping; one that is silent this long is not.
HUNG_SECONDS = 10
NICENESS = 10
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
        self._worker: Child | None = None
        self._asked_at: float | None = None  # while the worker owes an answer
        self._patience = STARTING_SECONDS
        self._falling_back = False

    async def move(self, level: Level, rules: Rules, view: View, log: Events) -> Move:
        await trio.lowlevel.checkpoint()
        if level in ("easy", "normal") or not view.my_turn:
            return move_of(level, rules, view, log)
        move = await self._think((rules, view, log, level), _MOVE)
        return move or move_of("normal", rules, view, log)

    async def advise(self, rules: Rules, view: View, log: Events) -> Advice:
        """The move of `hard`, or of `normal` if that does not come in time, and why."""
        advice = await self._think((rules, view, log, None), _ADVICE)
        if advice:
            return advice
        from loba_server.bots.coach import hints  # held only by a server whose worker has failed

        return hints.advise_at_once(rules, view, log)

    async def stop_worker(self) -> None:
        worker, self._worker, self._asked_at = self._worker, None, None
        if worker:
            await worker.stop()

    async def _think(self, question: object, answers: json.Decoder[T | None]) -> T | None:
        answer, fault = None, None
        with trio.move_on_after(self._patience):
            async with self._queue:
                try:
                    answer = answers.decode(await self._ask(question))
                except (OSError, DecodeError) as error:
                    fault = error
                    await self.stop_worker()
        # The successor of one that hung gets no time to start, or every move might wait as long.
        self._patience = STARTING_SECONDS if fault else THINKING_SECONDS
        if answer is None and not self._falling_back:
            logger.warning("Hard bots play as normal for now: %s", fault or "no answer came")
        self._falling_back = answer is None
        return answer

    async def _ask(self, question: object) -> bytes:
        if self._asked_at is not None and trio.current_time() > self._asked_at + HUNG_SECONDS:
            with trio.move_on_after(THINKING_SECONDS / 10):
                await self._answer()
            if self._asked_at is not None:
                await self.stop_worker()
        if self._asked_at is not None:
            await self._answer()  # to someone who gave up waiting
        if self._worker is None:
            self._worker = await Child.start("The bots' worker", self._command, NICENESS)
            self._worker.quiet = self._falling_back  # it is likely to fail as the last one did
        try:
            await self._worker.send(question)
        except trio.Cancelled:
            await self.stop_worker()  # it may have got half a line
            raise
        self._asked_at = trio.current_time()
        return await self._answer()

    async def _answer(self) -> bytes:
        assert self._worker
        answer = await self._worker.answer()
        self._asked_at, self._worker.quiet = None, False
        return answer


@asynccontextmanager
async def open_bot_runner(command: Sequence[str] = WORKER) -> AsyncIterator[BotRunner]:
    """The worker starts with the first question for `hard`, and ends with the block."""
    bot_runner = BotRunner(command)
    try:
        yield bot_runner
    finally:
        await bot_runner.stop_worker()
