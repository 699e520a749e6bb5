"""A finished game, to step through or to let run."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.dialogs import Dialog
from loba_client.model.session.narration import Entry, told
from loba_client.model.session.past_game import replayed
from loba_client.model.session.written import sheet_of
from loba_client.model.sheets import Row
from loba_client.texts import Phrase, Words
from loba_common.cards import Cards
from loba_common.refusal import Refusal
from loba_common.state import Game
from loba_protocol.club import PastGame

PACES = {"slow": 2.0, "normal": 1.0, "fast": 0.35}  # seconds a step
_STEPS_AT_A_RESULT = 4  # for which the end of a hand stays in sight


class Replay(Dialog):
    def __init__(self, past: PastGame, *further: Action) -> None:
        self._further = further
        self.number = past.game
        self.names = past.players
        # A player's `ready` changes nothing that can be seen, so it is no step.
        self.steps = [game for game in replayed(past) if game.events]
        self.at = 0
        self.running = False
        self.pace = "normal"
        self.following: int | None = None  # the seat through whose eyes it is seen

    @property
    def game(self) -> Game:
        return self.steps[self.at]

    @property
    def hands(self) -> list[Cards | None]:
        """By seat. None for one that the followed player could not see."""
        return [
            hand if self._shows(self.game, at) else None for at, hand in enumerate(self.game.hands)
        ]

    @property
    def sheet(self) -> list[Row]:
        return list(sheet_of(self.game, self.names).rows)

    @property
    def seconds_to_next_step(self) -> float | None:
        """While it runs, the front end waits this long and calls `run_on`."""
        steps = _STEPS_AT_A_RESULT if self.game.result else 1
        return PACES[self.pace] * steps if self.running else None

    def status(self) -> list[Words]:
        return [Phrase("replay.step", n=self.at + 1, of=len(self.steps)), self.story(1)[-1].words]

    def actions(self) -> Iterator[Action]:
        yield action("forward", partial(self.step, 1))
        yield action("rewind", partial(self.step, -1))
        yield action("next_hand", partial(self.skip_hand, 1))
        yield action("last_hand", partial(self.skip_hand, -1))
        yield from self._further
        yield action("autoplay", self.run_or_pause, label="pause" if self.running else "autoplay")
        yield action("pace", partial(self._change_pace, 1))._replace(
            value=Phrase(f"pace.{self.pace}"), adjust=self._change_pace
        )
        whom = Phrase("replay.all") if self.following is None else self.names[self.following]
        yield action("follow", partial(self._follow_next, 1))._replace(
            value=whom, adjust=self._follow_next
        )
        for hand_no in range(1, self.steps[-1].hand_no + 1):
            yield Action(
                f"hand:{hand_no}", partial(self.jump, hand_no), Phrase("fact.hand", n=hand_no)
            )

    def step(self, by: int) -> None:
        """Whoever steps wants to look, so it stops running."""
        self.at, self.running = max(0, min(self.at + by, len(self.steps) - 1)), False

    def run_or_pause(self) -> None:
        self.running = not self.running
        if self.running and self.at == len(self.steps) - 1:
            self.at = 0

    def run_on(self) -> None:
        if self.running:
            self.step(1)
            self.running = self.at < len(self.steps) - 1

    def skip_hand(self, by: int) -> None:
        wanted = self.game.hand_no + by
        deals = (at for at, game in enumerate(self.steps) if game.hand_no >= wanted)
        self.at = next(deals, len(self.steps) - 1)

    def jump(self, hand_no: int | str) -> None:
        last = self.steps[-1].hand_no
        if isinstance(hand_no, str) or not 1 <= hand_no <= last:
            raise Refusal("no_such_hand", n=last)
        self.skip_hand(hand_no - self.game.hand_no)

    def story(self, steps: int) -> list[Entry]:
        """What happened in the last few steps, with only the unseen hands' draws hidden."""
        return [
            told(event, self.names, None, game.drawn if self._shows(game, game.turn) else None)
            for game in self.steps[max(0, self.at + 1 - steps) : self.at + 1]
            for event in game.events
        ]

    def _shows(self, game: Game, seat: int) -> bool:
        return self.following in (None, seat) or game.result is not None

    def _change_pace(self, by: int) -> None:
        paces = list(PACES)
        self.pace = paces[(paces.index(self.pace) + by) % len(paces)]

    def _follow_next(self, by: int) -> None:
        seats = [None, *range(len(self.names))]
        self.following = seats[(seats.index(self.following) + by) % len(seats)]
