"""At the table, after a hand or the game."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from loba_client.controls.dialogs import open_replay
from loba_client.controls.mode import Action, action
from loba_client.controls.rooms import AtTable
from loba_client.texts import Phrase, Words
from loba_client.wording import offer_phrase, tie_phrases, winner_phrase
from loba_common.moves import Ready, Reenter
from loba_common.view import View
from loba_protocol.requests import Leave, Rematch

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui

# Keys count only once the screen has been up this long, and after a pause in any key-mashing.
UNSEEN_SECONDS = 0.8
_QUIET_SECONDS = 0.3
_LONGEST_UNSEEN_SECONDS = 3


class Scores(AtTable):
    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui)
        self.showing_melds = False
        self._drawn_at: float | None = None
        self._last_ignored = -math.inf

    @property
    def view(self) -> View:
        assert self.session.view
        return self.session.view

    def drawn(self) -> None:
        if self._drawn_at is None:
            self._drawn_at = self.ui.clock()

    def seconds_until_seen(self) -> float:
        return max(0.0, UNSEEN_SECONDS - self._seconds_shown(self.ui.clock()))

    def ignores_key(self) -> bool:
        """Whether a key pressed now was probably meant for the screen before this one."""
        now = self.ui.clock()
        shown = self._seconds_shown(now)
        mashing = now - self._last_ignored < _QUIET_SECONDS and shown < _LONGEST_UNSEEN_SECONDS
        if shown < UNSEEN_SECONDS or mashing:
            self._last_ignored = now
            return True
        return False

    def status(self) -> list[Words]:
        view, names = self.view, self.session.names
        if view.winner is not None:
            lines: list[Words] = [winner_phrase(view, names)]
            if not self.session.is_host:
                lines.append(Phrase("score.rematch_by", name=names[self.table.host]))
            return lines
        if view.seat in view.offers:
            return [offer_phrase(self.table.rules, view)]
        if view.seat in view.waiting:
            return [*tie_phrases(self.table.rules, view), Phrase("score.go_on")]
        return [Phrase("score.waiting", names=[names[seat] for seat in view.waiting])]

    def actions(self) -> Iterator[Action]:
        view, ui = self.view, self.ui
        if view.seat in view.offers:
            yield action("y", partial(self.session.move, [Reenter(accept=True)]), "reenter")
            yield action("n", partial(self.session.move, [Reenter(accept=False)]), "stay_out")
        elif view.seat in view.waiting:
            yield action("enter", partial(self.session.move, [Ready()]), "go_on")
            yield Action(" ", partial(self.session.move, [Ready()]))
        elif view.winner is not None and ui.evening.tutor:
            yield action("enter", ui.sender(Rematch()), "real_game")
        elif view.winner is not None:
            yield action("r", ui.sender(Rematch()), "rematch", self.session.is_host)
            yield action("g", partial(open_replay, ui, self.table.game or 0), "replay")
            yield self.standings_action()
            yield action("b", ui.sender(Leave()), "lobby")
        yield action("v", self._flip, "scores" if self.showing_melds else "melds")
        yield from super().actions()

    def _seconds_shown(self, now: float) -> float:
        return 0.0 if self._drawn_at is None else now - self._drawn_at

    def _flip(self) -> None:
        self.showing_melds = not self.showing_melds
