"""A finished game, to step through."""

from loba_client.audit import replayed
from loba_client.narration import Entry, told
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
