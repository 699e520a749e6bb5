"""The server's time stands still while the server does: asleep, stopped or frozen."""

from time import perf_counter

import trio

from loba_protocol.limits import PING_SECONDS

# Longer than between a client's pings, so that it adds no wake-up to theirs.
_LONGEST_SLEEP_SECONDS = PING_SECONDS + 1
_LATE_SECONDS = 1


class RunningClock(trio.abc.Clock):
    """If it is read much later than was planned, nobody could have been heard meanwhile.

    That time counts against no turn, grace period, silent link or abandoned table.
    """

    def __init__(self) -> None:
        self._read_at = self._origin = perf_counter()
        self._planned_sleep = 0.0

    def start_clock(self) -> None:
        pass

    def current_time(self) -> float:
        now = perf_counter()
        if now - self._read_at > self._planned_sleep + _LATE_SECONDS:
            self._origin += now - self._read_at
        self._read_at, self._planned_sleep = now, 0.0
        return now - self._origin

    def deadline_to_sleep_time(self, deadline: float) -> float:
        self._planned_sleep = min(max(0, deadline - self.current_time()), _LONGEST_SLEEP_SECONDS)
        return self._planned_sleep
