"""All that is stored about a table, but for the moves of its game."""

import secrets
from typing import Self

from msgspec import Struct, field
from msgspec.structs import replace

from loba_common.advice import Level
from loba_common.game import new_game
from loba_common.rules import Rules
from loba_common.shuffle import seed_from
from loba_common.state import Game, replaced
from loba_protocol.text import likeness


def new_secret() -> str:
    return secrets.token_hex(32)


class Chair(Struct, frozen=True):
    """A seat and its owner. One who leaves a game keeps the name, the stake and the result."""

    name: str
    player: str | None = None  # the hash of the owner's token
    level: Level | None = None  # set when a bot plays the seat for good
    removed: bool = False  # so the owner cannot come back to it, and has no part in the result
    entropy: str = ""
    since: int = 0  # how many hands had been played when the owner took the seat


class Barred(Struct, frozen=True):
    """Somebody who was removed from a table, and stays out."""

    name: str
    address: str = ""  # if it was theirs alone, so that a new name is no way back


class TableRecord(Struct, frozen=True, kw_only=True):
    preset: str
    rules: Rules
    seats: int
    hints: bool
    turn_seconds: int
    memory_aids: bool = True
    host: str  # a player, or "" at a table that the server runs
    chairs: tuple[Chair, ...]
    secret: str = field(default_factory=new_secret)
    game: int | None = None
    idle_seconds: int = 0  # for how long it has had no player, over all of the server's runs
    late_seats: int = 0  # the last chairs, added after the start
    last_hand: bool = False  # the game stops when the hand in play ends
    kept: bool = False  # for another night
    barred: tuple[Barred, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(chair.name for chair in self.chairs)

    @property
    def entropy(self) -> tuple[str, ...]:
        """Of the seats that the game began with."""
        return tuple(chair.entropy for chair in self.chairs[: len(self.chairs) - self.late_seats])

    @property
    def seed(self) -> bytes:
        return seed_from(self.secret, self.entropy)

    @property
    def humans(self) -> dict[str, int]:
        """The seat of each player who has not left."""
        return {
            chair.player: seat
            for seat, chair in enumerate(self.chairs)
            if chair.player and not chair.level
        }

    def bar_on(self, name: str) -> Barred | None:
        return next((bar for bar in self.barred if likeness(bar.name) == likeness(name)), None)

    def with_chair(self, seat: int, **changes: object) -> Self:
        chair = replace(self.chairs[seat], **changes)
        return replace(self, chairs=replaced(self.chairs, seat, chair))

    def first_deal(self) -> Game:
        return new_game(self.rules, len(self.entropy), self.seed)
