"""What the coach says of a finished game. Chances are of winning it, in percent."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from loba_common.advice import Fact
from loba_common.cards import Card, Cards
from loba_common.melds import Seat
from loba_common.moves import TurnMove

Percent: TypeAlias = Annotated[float, Meta(ge=0, le=100)]


class Moment(Struct, frozen=True):
    hand_no: int
    chances: tuple[Percent, ...]  # by seat


class Mistake(Struct, frozen=True):
    seat: Seat
    seq: int  # of the game as it stood
    hand_no: int
    moment: int  # its place on the chart
    played: tuple[TurnMove, ...]
    better: tuple[TurnMove, ...]
    facts: tuple[Fact, ...]
    chance: float
    points: float
    big: bool
    as_good: tuple[str, ...]  # the `outcome` of the better turn, and of any that is a close call
    discard: Card | None = None  # with `melds`, what the moves were made on
    melds: tuple[Cards, ...] = ()
    stand_in: bool = False  # it was made in a person's place


class Performance(Struct, frozen=True):
    """`start` and `play` add up to the chance with even luck, and `luck` leads to the result."""

    accuracy: Percent | None  # None if it had nothing to decide
    decisions: int
    mistakes: int
    start: float
    play: float
    luck: float
    stood_in: int = 0  # decisions of a stand-in, which count only in `play`


class Review(Struct, frozen=True):
    chart: Annotated[tuple[Moment, ...], Meta(min_length=1)]
    seats: tuple[Performance, ...]
    mistakes: tuple[Mistake, ...]  # each seat's costliest, worst first
    unfamiliar: tuple[str, ...]  # options that are far from those the coach was trained on


def outcome(kept: Cards, thrown: Card | None) -> str:
    """Names a decision by where it leads. Choosing the stock keeps the hand and throws nothing."""
    return f"{' '.join(sorted(kept))}/{thrown or ''}"
