"""What the coach says: a move, and why, as facts that each client puts into its own words."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from loba_common.cards import Card, Cards
from loba_common.melds import Seat
from loba_common.moves import Move, TurnMove

Level: TypeAlias = Literal["easy", "normal", "sharp", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)  # weakest first


class Fact(Struct, frozen=True, omit_defaults=True):
    """Something that a player can check. A client leaves out a kind that it does not know."""

    kind: str
    card: Card | None = None
    cards: Cards = ()
    n: int = 0
    of: int = 0
    seat: Seat | None = None
    others: Cards = ()


class Advice(Struct, frozen=True):
    """`turn` is the rest of the turn as far as it can be foreseen, and `move` is its first."""

    move: Move
    facts: tuple[Fact, ...] = ()
    runner_up: Move | None = None  # where `next_best` parts from `turn`
    close: bool = False  # the runner-up is about as good
    turn: tuple[TurnMove, ...] = ()
    next_best: tuple[TurnMove, ...] = ()
