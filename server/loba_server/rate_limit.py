"""How much may be done at once, and how fast after that."""

import math
from collections.abc import Hashable

import trio

_FORGET_EVERY_SECONDS = 1


class RateLimit:
    """A token bucket for each key: a person, say, or an address. A full one takes no memory."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._each = 1 / per_second
        self._full_at: dict[Hashable, float] = {}
        self._forget_at = -math.inf

    def has_room(self, key: Hashable, cost: int = 1) -> bool:
        return self._ready_at(key, cost) <= trio.current_time()

    def allows(self, key: Hashable = "", cost: int = 1) -> bool:
        """Spends the cost, if it may be spent now."""
        if allowed := self.has_room(key, cost):
            self.spend(key, cost)
        return allowed

    async def wait(self, key: Hashable, cost: int = 1) -> None:
        """Until the cost may be spent. If that is now, no other task runs meanwhile."""
        while (ready_at := self._ready_at(key, cost)) > trio.current_time():
            await trio.sleep_until(ready_at)

    def spend(self, key: Hashable, cost: int = 1) -> None:
        now = trio.current_time()
        if now >= self._forget_at:
            self._forget_at = now + _FORGET_EVERY_SECONDS
            self._full_at = {other: at for other, at in self._full_at.items() if at > now}
        self._full_at[key] = max(self._full_at.get(key, now), now) + cost * self._each

    def _ready_at(self, key: Hashable, cost: int) -> float:
        return self._full_at.get(key, -math.inf) - (self._burst - cost) * self._each
