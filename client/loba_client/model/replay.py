"""A finished game, to step through."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.audit import replayed
from loba_client.model.narration import Entry, told
from loba_client.texts import Phrase, Words
from loba_common.state import Game
from loba_protocol.messages import GameRecord


class Replay:
    def __init__(self, record: GameRecord) -> None:
        self.number = record.game
        self.names = record.players
        # A player's `ready` changes nothing that can be seen, so it is no step.
        self.steps = [game for game in replayed(record) if game.events]
        self.at = 0

    @property
    def game(self) -> Game:
        return self.steps[self.at]

    def status(self) -> list[Words]:
        return [Phrase("replay.step", n=self.at + 1, of=len(self.steps)), self.story(1)[-1].words]

    def actions(self) -> Iterator[Action]:
        yield action("forward", partial(self.step, 1))
        yield action("rewind", partial(self.step, -1))
        yield action("next_hand", partial(self.skip_hand, 1))
        yield action("last_hand", partial(self.skip_hand, -1))

    def step(self, by: int) -> None:
        self.at = max(0, min(self.at + by, len(self.steps) - 1))

    def skip_hand(self, by: int) -> None:
        wanted = self.game.hand_no + by
        deals = (at for at, game in enumerate(self.steps) if game.hand_no >= wanted)
        self.at = next(deals, len(self.steps) - 1)

    def story(self, steps: int) -> list[Entry]:
        """What happened in the last few steps, with nothing hidden."""
        return [
            told(event, self.names, None, game.drawn)
            for game in self.steps[max(0, self.at + 1 - steps) : self.at + 1]
            for event in game.events
        ]
