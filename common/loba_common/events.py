"""What happened, as everyone at the table saw it. No event holds a hidden card."""

from typing import TypeAlias

from msgspec import Struct

from loba_common.cards import Card, Cards
from loba_common.melds import Seat


class _Event(Struct, frozen=True, tag_field="kind"):
    pass


class Dealt(_Event, frozen=True, tag="dealt"):
    seat: Seat
    hand_no: int
    card: Card  # turned up to start the discard pile


class Restocked(_Event, frozen=True, tag="restocked"):
    pass


class Drew(_Event, frozen=True, tag="drew"):
    seat: Seat


class Took(_Event, frozen=True, tag="took"):
    seat: Seat
    card: Card


class Melded(_Event, frozen=True, tag="melded"):
    seat: Seat
    meld: int
    cards: Cards


class LaidOff(_Event, frozen=True, tag="laid_off"):
    seat: Seat
    meld: int
    card: Card


class Discarded(_Event, frozen=True, tag="discarded"):
    seat: Seat
    card: Card


class Undid(_Event, frozen=True, tag="undid"):
    seat: Seat
    cards: Cards  # back from the table to the hand
    returned: Card | None  # back on the discard pile


class WentOut(_Event, frozen=True, tag="went_out"):
    seat: Seat
    bonus: bool


class Blocked(_Event, frozen=True, tag="blocked"):
    pass


class Eliminated(_Event, frozen=True, tag="eliminated"):
    seat: Seat


class Reentered(_Event, frozen=True, tag="reentered"):
    seat: Seat
    total: int


class Declined(_Event, frozen=True, tag="declined"):
    seat: Seat


class Won(_Event, frozen=True, tag="won"):
    seat: Seat


class Joined(_Event, frozen=True, tag="joined"):
    seat: Seat
    total: int


class Stopped(_Event, frozen=True, tag="stopped"):
    pass


class Swapped(_Event, frozen=True, tag="swapped"):
    seat: Seat
    meld: int
    card: Card  # in the place of a joker, which went to the hand


class Unswapped(_Event, frozen=True, tag="unswapped"):
    seat: Seat
    card: Card  # back to the hand, and the joker back to its meld


class Flipped(_Event, frozen=True, tag="flipped"):
    seat: Seat
    card: Card  # from the stock onto the discard pile


class Buried(_Event, frozen=True, tag="buried"):
    seat: Seat


class EndedTurn(_Event, frozen=True, tag="ended_turn"):
    seat: Seat


Event: TypeAlias = (
    Dealt
    | Restocked
    | Drew
    | Took
    | Melded
    | LaidOff
    | Discarded
    | Undid
    | WentOut
    | Blocked
    | Eliminated
    | Reentered
    | Declined
    | Won
    | Joined
    | Stopped
    | Swapped
    | Unswapped
    | Flipped
    | Buried
    | EndedTurn
)
TurnEnd: TypeAlias = Discarded | EndedTurn
Events: TypeAlias = tuple[Event, ...]
