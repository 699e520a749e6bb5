"""Notice a sentence typed at the table by somebody who forgot to press `t`."""

import math

_PAUSE_SECONDS = 0.7
_STRAY_LETTERS = 2  # one alone is a slip of the finger


class Chatter:
    def __init__(self) -> None:
        self._last_key_at = -math.inf
        self._strays = 0

    @property
    def noticed(self) -> bool:
        return self._strays >= _STRAY_LETTERS

    def key_pressed(self, now: float) -> None:
        if now - self._last_key_at > _PAUSE_SECONDS:
            self._strays = 0
        self._last_key_at = now

    def key_meant_nothing(self, key: str) -> None:
        self._strays += len(key) == 1 and key.isalpha()
