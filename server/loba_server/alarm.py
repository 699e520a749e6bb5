"""A time to wake at, which other tasks may move."""

import math

import trio


class Alarm:
    """For one waiter. It costs nothing while it is not set, and ringing unsets it."""

    def __init__(self) -> None:
        self._due = math.inf
        self._scope = trio.CancelScope()

    def set(self, due: float) -> None:
        if due != self._due:
            self._due = self._scope.deadline = due

    async def wait(self) -> None:
        await trio.lowlevel.checkpoint()
        while self._due > trio.current_time():
            with trio.CancelScope(deadline=self._due) as self._scope:
                await trio.sleep_forever()
        self._due = math.inf
