"""A game at one moment, hidden cards and all. It is never changed, only replaced."""

from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct

from loba_common.cards import Card, Cards
from loba_common.events import Events
from loba_common.melds import Meld, Seat
from loba_common.rules import Rules

Phase: TypeAlias = Literal["draw", "play", "hand_over", "game_over"]
Totals: TypeAlias = tuple[int, ...]

T = TypeVar("T")


class Result(Struct, frozen=True):
    went_out: Seat | None
    hands: tuple[Cards, ...]
    points: tuple[int, ...]


class SheetRow(Struct, frozen=True):
    """One hand on the score sheet, by seat. A seat that sat it out has no points."""

    points: tuple[int | None, ...]
    totals: Totals


class Game(Struct, frozen=True, kw_only=True):
    rules: Rules
    seed: bytes
    seq: int = 0
    scores: Totals
    out: tuple[bool, ...]
    reentries: tuple[int, ...]
    sheet: tuple[SheetRow, ...] = ()
    went_out: tuple[Seat | None, ...] = ()  # in each hand of the sheet

    hand_no: int = 0
    dealer: Seat
    phase: Phase = "draw"
    turn: Seat = 0
    turns_played: int = 0
    idle_turns: int = 0  # in a row, in which no card left a hand
    hands: tuple[Cards, ...] = ()
    stock: Cards = ()  # both piles have their top card last
    discards: Cards = ()
    melds: tuple[Meld, ...] = ()
    melds_before_turn: int = 0
    drawn: Card | None = None
    undo_to: "Game | None" = None

    events: Events = ()  # of the last move
    log: Events = ()  # of the whole hand

    result: Result | None = None
    offers: tuple[Seat, ...] = ()
    waiting: tuple[Seat, ...] = ()
    winner: Seat | None = None
    sharing: tuple[Seat, ...] = ()  # the win with `winner`, after a stop on a tie
    stopped: bool = False

    @property
    def winners(self) -> tuple[Seat, ...]:
        return () if self.winner is None else (self.winner, *self.sharing)

    @property
    def seats_in(self) -> list[Seat]:
        return [seat for seat, out in enumerate(self.out) if not out]

    @property
    def awaited(self) -> tuple[Seat, ...]:
        """The seats that have a move to make."""
        return (self.turn,) if self.phase in ("draw", "play") else self.waiting

    @property
    def pot(self) -> int:
        return self.rules.stake * (len(self.scores) + sum(self.reentries))

    def next_in(self, seat: Seat) -> Seat:
        seats = self.seats_in
        return next((other for other in seats if other > seat), seats[0])


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
