"""What the coach says: a move, and why, as a code that each client puts into its own words."""

from typing import Literal, TypeAlias

from msgspec import Struct

from loba_common.cards import Card, Cards
from loba_common.melds import Seat
from loba_common.moves import Move

Level: TypeAlias = Literal["easy", "normal", "sharp", "hard"]

# All that the first release is told. Later ones prefer an advice's facts.
Why: TypeAlias = Literal[
    "draw_stock",  # the discard does not help
    "take_melds",  # the discard makes a meld with `cards`
    "take_lays_off",  # the discard can be laid off
    "take_improves",  # the discard goes well with `cards`
    "take_cheap",  # the discard is a safer card to hold than an unknown one
    "play_on",  # it is possible to go out now, but not with the bonus
    "go_out",  # this play is a step to going out in this turn
    "go_out_bonus",  # the same, with the bonus
    "meld",  # sheds `points`
    "lay_off",  # sheds `points`
    "throw_last",  # the discard goes out
    "throw_dead",  # every copy of `cards`, which it needed, is gone; it costs `points`
    "throw_lonely",  # it goes with nothing; it costs `points`
    "throw_costly",  # its chances do not pay for its `points`
    "throw_safe",  # it is unlikely to help the next player
    "throw_and_hold",  # the meld `cards` is better kept in hand for now
    "throw_free",  # it could be laid off, but costs nothing
    "throw_weakest",  # the other cards have better chances
]


class Fact(Struct, frozen=True, omit_defaults=True):
    """Something that a player can check. A client leaves out a kind that it does not know."""

    kind: str
    card: Card | None = None
    cards: Cards = ()
    n: int = 0
    of: int = 0
    seat: Seat | None = None


class Advice(Struct, frozen=True):
    move: Move
    why: Why
    cards: Cards = ()
    points: int = 0
    facts: tuple[Fact, ...] = ()
    runner_up: Move | None = None
    close: bool = False  # the runner-up is about as good
