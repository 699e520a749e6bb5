"""Bots and the coach for an event loop, which never waits for `hard` to think."""

import logging
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

import trio
from msgspec import DecodeError, json

from loba_common.advice import Advice, Level
from loba_common.events import Events
from loba_common.moves import Move
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots import coach, normal
from loba_server.bots.levels import move_of

THINKING_SECONDS = 1
# A worker that is only slow to start is worth keeping; one that is silent this long is not.
HUNG_SECONDS = 10
NICENESS = 10
WORKER = (sys.executable, "-P", "-m", "loba_server.bots.worker")

logger = logging.getLogger(__name__)


class BotRunner:
    """One worker process answers in turn: a move takes it milliseconds."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._queue = trio.StrictFIFOLock()
        self._worker: trio.Process | None = None
        self._asked_at: float | None = None  # while the worker owes an answer
        self._received = b""
        self._falling_back = False

    async def move(self, level: Level, rules: Rules, view: View, log: Events) -> Move:
        if level == "hard" and view.my_turn:
            return (await self.advise(rules, view, log)).move
        await trio.lowlevel.checkpoint()
        return move_of(level, rules, view, log)

    async def advise(self, rules: Rules, view: View, log: Events) -> Advice:
        """The move of `hard`, or of `normal` if that does not come in time, and why."""
        with trio.move_on_after(THINKING_SECONDS):
            async with self._queue:
                try:
                    answer = await self._ask(json.encode((rules, view, log)))
                    advice = json.decode(answer, type=Advice)
                    self._falling_back = False
                    return advice
                except (OSError, EOFError, DecodeError, trio.BrokenResourceError):
                    await self.stop_worker()
        if not self._falling_back:
            logger.warning("Hard bots got no answer from their worker, and play as normal for now")
        self._falling_back = True
        return coach.explain(rules, view, log, normal.turn(rules, view, log))

    async def stop_worker(self) -> None:
        worker, self._worker, self._asked_at, self._received = self._worker, None, None, b""
        if worker:
            worker.kill()
            assert worker.stdio is not None
            with trio.CancelScope(shield=True):
                await worker.stdio.aclose()
                await worker.wait()

    async def _ask(self, question: bytes) -> bytes:
        if self._asked_at is not None and trio.current_time() > self._asked_at + HUNG_SECONDS:
            with trio.move_on_after(THINKING_SECONDS / 10):
                await self._answer()
            if self._asked_at is not None:
                await self.stop_worker()
        if self._asked_at is not None:
            await self._answer()  # to someone who gave up waiting
        self._worker = self._worker or await _start(self._command)
        assert self._worker.stdin is not None
        try:
            await self._worker.stdin.send_all(question + b"\n")
        except trio.Cancelled:
            await self.stop_worker()  # it may have got half a line
            raise
        self._asked_at = trio.current_time()
        return await self._answer()

    async def _answer(self) -> bytes:
        assert self._worker is not None and self._worker.stdout is not None
        while not self._received.endswith(b"\n"):
            if not (more := await self._worker.stdout.receive_some()):
                raise EOFError
            self._received += more
        answer, self._received, self._asked_at = self._received, b"", None
        return answer


async def _start(command: Sequence[str]) -> trio.Process:
    start = partial(
        trio.lowlevel.open_process,
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # The server may run from a checkout that is not installed.
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if sys.platform == "win32":
        return await start(creationflags=subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    worker = await start()
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, worker.pid, max(NICENESS, os.nice(0)))
    return worker


@asynccontextmanager
async def open_bot_runner(command: Sequence[str] = WORKER) -> AsyncIterator[BotRunner]:
    """The worker starts with the first question for `hard`, and ends with the block."""
    bot_runner = BotRunner(command)
    try:
        yield bot_runner
    finally:
        await bot_runner.stop_worker()
