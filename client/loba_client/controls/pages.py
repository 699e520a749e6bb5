"""Things to read: help, standings, the whole log, and a replay."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Literal

from loba_client.controls.mode import Action, Mode, action
from loba_client.replay import Replay
from loba_client.texts import Phrase, Words

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui

_PAGE_LINES = 15


class Page(Mode):
    def __init__(self, ui: "Ui", subject: Literal["help", "standings", "log"]) -> None:
        super().__init__(ui)
        self.subject = subject
        self._top: int | None = None if subject == "log" else 0  # None follows the end
        self._last_top = 0

    @property
    def top(self) -> int:
        return self._last_top if self._top is None else min(self._top, self._last_top)

    def fit(self, lines: int, room: int) -> None:
        self._last_top = max(0, lines - room)

    def status(self) -> list[Words]:
        return [Phrase("status.awaited")] if self.session.awaited else []

    def actions(self) -> Iterator[Action]:
        yield action("escape", self.close, "back")
        yield action(
            "pagedown", partial(self._scroll, _PAGE_LINES), "down", self.top < self._last_top
        )
        yield action("pageup", partial(self._scroll, -_PAGE_LINES), "up", self.top > 0)
        steps = {"down": 1, "up": -1, "wheel-down": 3, "wheel-up": -3, " ": _PAGE_LINES}
        yield from (Action(key, partial(self._scroll, step)) for key, step in steps.items())
        yield from (Action(key, self.close) for key in ("q", "enter", "?"))

    def _scroll(self, lines: int) -> None:
        self._top = max(0, self.top + lines)


class Replaying(Mode):
    def __init__(self, ui: "Ui", replay: Replay) -> None:
        super().__init__(ui)
        self.replay = replay

    def status(self) -> list[Words]:
        replay = self.replay
        place = Phrase("replay.step", n=replay.at + 1, of=len(replay.steps))
        return [place, replay.story(1)[-1].words]

    def actions(self) -> Iterator[Action]:
        replay = self.replay
        yield action("right", partial(replay.step, 1), "forward")
        yield action("left", partial(replay.step, -1), "rewind")
        yield action("down", partial(replay.skip_hand, 1), "next_hand")
        yield action("up", partial(replay.skip_hand, -1), "last_hand")
        yield action("escape", self.close, "close")
        everything = len(replay.steps)
        steps = {" ": 1, "wheel-down": 1, "wheel-up": -1, "home": -everything, "end": everything}
        yield from (Action(key, partial(replay.step, step)) for key, step in steps.items())
        yield Action("q", self.close)
