"""Have a game reviewed in a process of its own, which no move or hint waits for."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import trio
from msgspec import json

from loba_common.review import Review
from loba_server.bots.workers.review_worker import PlayedGame
from loba_server.bots.workers.worker import ANSWER_MARK
from loba_server.children import start_child

WORKER = (sys.executable, "-P", "-m", "loba_server.bots.workers.review_worker")
# A hand takes a fraction of a second, but a busy machine may give the worker very little.
SILENT_SECONDS = 120

_REPORTS: json.Decoder[tuple[int, int] | Review] = json.Decoder(tuple[int, int] | Review)


async def reviewed(
    game: PlayedGame, on_hand: Callable[[int, int], None], command: Sequence[str] = WORKER
) -> Review:
    """Raises `OSError` or `trio.TooSlowError` if the worker gives no review."""
    worker = await start_child(command, low_priority=True)
    if sys.platform != "win32":
        with suppress(OSError):  # behind the bots' worker too, even while Python starts
            os.setpriority(os.PRIO_PROCESS, worker.pid, 19)
    assert worker.stdin and worker.stdout and worker.stdio
    received = complaints = b""
    try:
        with trio.fail_after(SILENT_SECONDS) as patience:
            with suppress(trio.BrokenResourceError):  # its last words say why
                await worker.stdin.send_all(json.encode(game))
            await worker.stdin.aclose()
            async for more in worker.stdout:
                *lines, received = (received + more).split(b"\n")
                for line in lines:
                    complaint, _, report = line.partition(ANSWER_MARK)
                    complaints += complaint + b"\n" * bool(complaint)
                    if isinstance(news := report and _REPORTS.decode(report), Review):
                        return news
                    if isinstance(news, tuple):
                        patience.deadline = trio.current_time() + SILENT_SECONDS
                        on_hand(*news)
        raise ChildProcessError((complaints + received).decode(errors="replace").strip())
    finally:
        worker.kill()
        with trio.CancelScope(shield=True):
            await worker.stdio.aclose()
            await worker.wait()
