"""Work in the background. Whatever goes wrong in it, the server goes on."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVarTuple

import trio

log = logging.getLogger(__name__)

Arguments = TypeVarTuple("Arguments")
RETRY_SECONDS = 5


class Chores:
    def __init__(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery

    def start(self, chore: Callable[[*Arguments], Awaitable[None]], *arguments: *Arguments) -> None:
        """One that fails is logged, and started again a little later."""

        async def keep_trying() -> None:
            while True:
                try:
                    return await chore(*arguments)
                except Exception:
                    log.exception("A background task hit a bug, and will be started again")
                await trio.sleep(RETRY_SECONDS)

        self._nursery.start_soon(keep_trying)
