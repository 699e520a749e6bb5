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
from loba_protocol.lobby import Terms


def new_secret() -> str:
    return secrets.token_hex(32)


class Chair(Struct, frozen=True):
    """A seat. Its chips and its result are its owner's, whoever plays it."""

    person: int | None = None  # who plays it, or did until they left
    bot: str = ""  # the name, where it is or was a bot's own seat
    level: Level | None = None  # set while a bot plays the seat for good
    removed: bool = False  # the owner was, and cannot come back to it
    gave_up: bool = False  # the owner left while still in
    entropy: str = ""
    since: int = 0  # how many hands had been played when the owner took the seat
    lent_by: int | None = None  # the owner, if that is not `person`
    accepted: bool = True  # the table's terms

    @property
    def owner(self) -> int | None:
        return self.lent_by or self.person


class Barred(Struct, frozen=True):
    """Somebody who was removed from a table, and stays out."""

    person: int
    address: str = ""  # if it was theirs alone, so that a new name is no way back
    by_organizer: bool = False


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
    hints_alone: bool = False  # where `hints` is off, they are on for one person against bots
    coached: bool = False  # a hint has been taken in this game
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
    was_kept: bool = False  # so that it is its players' until they all agree otherwise
    barred: tuple[Barred, ...] = ()

    @property
    def deal(self) -> GameDeal:
        first = self.chairs[: len(self.chairs) - self.late_seats]
        return GameDeal(self.rules, self.secret, tuple(chair.entropy for chair in first))

    @property
    def terms(self) -> Terms:
        return Terms(self.rules.stake, self.hints)

    @property
    def among_people(self) -> bool:
        return len({chair.owner for chair in self.chairs} - {None}) > 1

    @property
    def allows_hints(self) -> bool:
        return self.hints or (self.hints_alone and not self.among_people)

    @property
    def players(self) -> dict[int, int]:
        """The seat of each person who has not left."""
        return {c.person: seat for seat, c in enumerate(self.chairs) if c.person and not c.level}

    @property
    def lenders(self) -> tuple[int, ...]:
        """Those who get their seat back just by coming."""
        return tuple(c.lent_by for c in self.chairs if c.lent_by and not (c.gave_up or c.removed))

    @property
    def people(self) -> set[int]:
        """All whom it names."""
        seated = {person for c in self.chairs for person in (c.person, c.lent_by) if person}
        return seated | {bar.person for bar in self.barred}

    def chair_of(self, person: int) -> int | None:
        """Also one that they have left, or that somebody else is playing."""
        seats = (seat for seat, c in enumerate(self.chairs) if person in (c.person, c.lent_by))
        return next(seats, None)

    def bars(self, person: int) -> bool:
        return any(bar.person == person for bar in self.barred)

    def with_chair(self, seat: int, **changes: object) -> Self:
        chair = replace(self.chairs[seat], **changes)
        return replace(self, chairs=replaced(self.chairs, seat, chair))
