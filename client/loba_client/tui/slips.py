"""Notice keys that were not meant for the screen that would get them."""

import math

_PAUSE_SECONDS = 0.7
_STRAY_LETTERS = 2  # one alone is a slip of the finger

# Keys count only once the scores have been up this long, and after a pause in any key-mashing.
UNSEEN_SECONDS = 0.8
_QUIET_SECONDS = 0.3
_LONGEST_UNSEEN_SECONDS = 3


class StraySentence:
    """Typed at the table by somebody who forgot to press `t`."""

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


class UnseenScreen:
    """One that has only just come up, so that a key was probably meant for the one before."""

    def __init__(self) -> None:
        self.shown_at = math.inf
        self._last_ignored = -math.inf

    def seconds_until_seen(self, now: float) -> float:
        return min(UNSEEN_SECONDS, max(0.0, self.shown_at + UNSEEN_SECONDS - now))

    def ignores_key(self, now: float) -> bool:
        shown = now - self.shown_at
        mashing = now - self._last_ignored < _QUIET_SECONDS and shown < _LONGEST_UNSEEN_SECONDS
        if shown < UNSEEN_SECONDS or mashing:
            self._last_ignored = now
            return True
        return False
