"""Have a game reviewed in a process of its own, which no move or hint waits for."""

import sys
from collections.abc import Callable, Sequence

import trio
from msgspec import json

from loba_common.review import Review
from loba_server.bots.workers.review_worker import PlayedGame
from loba_server.children import Child

WORKER = (sys.executable, "-P", "-m", "loba_server.bots.workers.review_worker")
# A hand takes a fraction of a second, but a busy machine may give the worker very little.
SILENT_SECONDS = 120
NICENESS = 19  # behind the bots' worker too

_REPORTS: json.Decoder[tuple[int, int] | Review] = json.Decoder(tuple[int, int] | Review)


async def reviewed(
    game: PlayedGame, on_hand: Callable[[int, int], None], command: Sequence[str] = WORKER
) -> Review:
    """Raises `OSError` or `trio.TooSlowError` if the worker gives no review."""
    worker = await Child.start("The review's worker", command, NICENESS)
    try:
        with trio.fail_after(SILENT_SECONDS) as patience:
            await worker.send(game)
            while not isinstance(news := _REPORTS.decode(await worker.answer()), Review):
                patience.deadline = trio.current_time() + SILENT_SECONDS
                on_hand(*news)
            return news
    finally:
        await worker.stop()
