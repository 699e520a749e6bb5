"""Hang up on clients that have fallen silent."""

import math
from collections import OrderedDict

import trio

from loba_protocol.limits import SILENCE_SECONDS
from loba_server.alarm import Alarm
from loba_server.net.connection import Connection


class Silences:
    """One timer for all, since moving a timer at each frame is a fair part of a move's cost."""

    def __init__(self) -> None:
        self._heard_at: OrderedDict[Connection, float] = OrderedDict()  # the longest ago first
        self._alarm = Alarm()

    def heard(self, connection: Connection) -> None:
        heard_at = self._heard_at
        if connection not in heard_at:
            connection.lifetime.deadline = math.inf
        was_first = next(iter(heard_at), connection) is connection
        heard_at[connection] = trio.current_time()
        heard_at.move_to_end(connection)
        if was_first:
            self._alarm.set(self._next_due())

    def forget(self, connection: Connection) -> None:
        self._heard_at.pop(connection, None)

    async def run(self) -> None:
        while True:
            self._alarm.set(self._next_due())
            await self._alarm.wait()
            while self._next_due() <= trio.current_time():
                self._heard_at.popitem(last=False)[0].lifetime.cancel()
                await trio.lowlevel.checkpoint()  # tables play on while a crowd times out

    def _next_due(self) -> float:
        return next(iter(self._heard_at.values()), math.inf) + SILENCE_SECONDS
