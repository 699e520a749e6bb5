"""All that is stored about a table, but for the moves of its game. People are in it by id."""

import secrets
from typing import Self

from msgspec import Struct, field
from msgspec.structs import replace

from loba_common.advice import Level
from loba_common.game import new_game
from loba_common.rules import Rules
from loba_common.shuffle import seed_from
from loba_common.state import Game, replaced


def new_secret() -> str:
    return secrets.token_hex(32)


class Chair(Struct, frozen=True):
    """A seat and its owner. One who leaves a game keeps the stake and the result."""

    person: int | None = None
    bot: str = ""  # the name, where it is a bot's own seat
    level: Level | None = None  # set when a bot plays the seat for good
    removed: bool = False  # so the owner cannot come back to it, and has no part in the result
    entropy: str = ""
    since: int = 0  # how many hands had been played when the owner took the seat
    lent_by: int | None = None  # who was away when it was handed over, and gets it back by coming


class Barred(Struct, frozen=True):
    """Somebody who was removed from a table, and stays out."""

    person: int
    address: str = ""  # if it was theirs alone, so that a new name is no way back


class GameDeal(Struct, frozen=True):
    """What a game follows from, with its moves."""

    rules: Rules
    secret: str
    entropy: tuple[str, ...]  # of the seats that the game began with

    @property
    def seed(self) -> bytes:
        return seed_from(self.secret, self.entropy)

    def first_position(self) -> Game:
        return new_game(self.rules, len(self.entropy), self.seed)


class TableSetup(Struct, frozen=True, kw_only=True):
    preset: str
    rules: Rules
    seats: int
    hints: bool
    turn_seconds: int
    memory_aids: bool = True
    host: int | None = None
    tournament: bool = False  # whose director runs it, so that it has no host and never pauses
    chairs: tuple[Chair, ...]
    secret: str = field(default_factory=new_secret)
    game: int | None = None
    idle_seconds: int = 0  # for how long it has had no player, over all of the server's runs
    late_seats: int = 0  # the last chairs, added after the start
    last_hand: bool = False  # the game stops when the hand in play ends
    kept: bool = False  # for another night
    barred: tuple[Barred, ...] = ()

    @property
    def deal(self) -> GameDeal:
        first = self.chairs[: len(self.chairs) - self.late_seats]
        return GameDeal(self.rules, self.secret, tuple(chair.entropy for chair in first))

    @property
    def players(self) -> dict[int, int]:
        """The seat of each person who has not left."""
        return {c.person: seat for seat, c in enumerate(self.chairs) if c.person and not c.level}

    @property
    def lenders(self) -> tuple[int, ...]:
        return tuple(chair.lent_by for chair in self.chairs if chair.lent_by)

    @property
    def people(self) -> set[int]:
        """All whom it names."""
        barred = (bar.person for bar in self.barred)
        return {*(c.person for c in self.chairs if c.person), *self.lenders, *barred}

    def chair_of(self, person: int) -> int | None:
        """Also one that they have left."""
        return next((seat for seat, c in enumerate(self.chairs) if c.person == person), None)

    def bars(self, person: int) -> bool:
        return any(bar.person == person for bar in self.barred)

    def with_chair(self, seat: int, **changes: object) -> Self:
        chair = replace(self.chairs[seat], **changes)
        return replace(self, chairs=replaced(self.chairs, seat, chair))
