"""News that nobody is waiting for is drawn one page at a time, and takes its turn after play."""

import asyncio

from loba_client.web import limits


class Pacer:
    def __init__(self) -> None:
        self._queue = asyncio.Lock()
        self._rest = 0.0

    async def turn(self) -> None:
        await asyncio.sleep(limits.GATHER_SECONDS)
        async with self._queue:
            rest, self._rest = self._rest, 0
            await asyncio.sleep(rest)

    def spent(self, seconds: float) -> None:
        self._rest += seconds * (1 / limits.IDLE_NEWS_SHARE - 1)
