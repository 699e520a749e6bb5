"""At a table: seats, votes and hints. The moves and the `state` are in `loba_common`."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from loba_common.advice import Advice, Level
from loba_common.events import Events
from loba_common.melds import Seat
from loba_common.rules import MAX_SEATS, Rules
from loba_common.state import SheetRow
from loba_protocol.basics import MessageBase, RequestBase
from loba_protocol.lobby import (
    Create,
    SeatCount,
    Status,
    Terms,
)


class AddEntropy(RequestBase, frozen=True, tag="entropy"):
    commitment: str
    value: Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,64}\Z")]


class AskHint(RequestBase, frozen=True, tag="hint"):
    pass


class AddBot(RequestBase, frozen=True, tag="add_bot"):
    level: Level | None = None


class Start(RequestBase, frozen=True, tag="start"):
    pass


class Rematch(RequestBase, frozen=True, tag="rematch"):
    change: Create | None = None  # the choices of a new table, in place of this one's


class AskRematch(RequestBase, frozen=True, tag="ask_rematch"):
    pass


class Remove(RequestBase, frozen=True, tag="remove"):
    seat: int


class StandIn(RequestBase, frozen=True, tag="stand_in"):
    seat: int


class Back(RequestBase, frozen=True, tag="back"):
    pass


class GiveSeat(RequestBase, frozen=True, tag="give_seat"):
    seat: int
    name: str


Ending: TypeAlias = Literal["stop", "keep"]


class AskSeat(RequestBase, frozen=True, tag="ask_seat"):
    seat: int | None = None  # None for a new one
    terms: Terms | None = None


class AcceptTerms(RequestBase, frozen=True, tag="accept_terms"):
    terms: Terms


class AnswerAsk(RequestBase, frozen=True, tag="answer_ask"):
    name: str
    accept: bool


class RemoveWatcher(RequestBase, frozen=True, tag="remove_watcher"):
    name: str


class Readmit(RequestBase, frozen=True, tag="readmit"):
    name: str


class Propose(RequestBase, frozen=True, tag="propose"):
    ending: Ending


class Vote(RequestBase, frozen=True, tag="vote"):
    ending: Ending
    agree: bool


class Resume(RequestBase, frozen=True, tag="resume"):
    pass


class SeatAsk(Struct, frozen=True):
    name: str
    seat: Seat | None
    accepted: bool = False


class Proposal(Struct, frozen=True):
    ending: Ending
    by: str
    awaited: tuple[str, ...]


WhyLeft: TypeAlias = Literal["left", "removed", "closed", "broken", "kept"]


class Player(Struct, frozen=True):
    name: str
    bot: bool
    connected: bool
    level: Level | None = None
    stand_in: bool = False
    entropy: str = ""
    removed: bool = False  # in mid-game
    gave_up: bool = False  # so that a win of this seat is a bot's
    owner: str = ""  # whose chips they are, if somebody else is playing the seat
    accepted: bool = True  # the terms
    chips: int = 0  # what the owner is owed, or owes, if the game ends as it stands
    emblem: str = ""


class TableInfo(MessageBase, frozen=True, tag="table"):
    table: int
    you: Seat | None
    host: Seat
    rules: Rules
    players: Annotated[tuple[Player, ...], Meta(max_length=MAX_SEATS)]
    seats: SeatCount = MAX_SEATS
    preset: str = ""
    status: Status = "waiting"
    watchers: tuple[str, ...] = ()
    hints: bool = False
    turn_seconds: int = 0
    commitment: str = ""
    game: int | None = None
    hosted: bool = True  # if not, `host` means nothing
    last_hand: bool = False  # the game stops when the hand in play ends
    kept: bool = False  # for another night, so that it waits for its players
    asks: tuple[SeatAsk, ...] = ()
    proposal: Proposal | None = None
    removed: tuple[str, ...] = ()
    memory_aids: bool = True
    terms: Terms = Terms()
    protected: tuple[str, ...] = ()  # whom the host can neither remove nor let back
    want_rematch: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if max(self.host, self.you or 0) >= len(self.players):
            raise ValueError("a seat that nobody sits in")


class Left(MessageBase, frozen=True, tag="left"):
    why: WhyLeft


class SeatGiven(MessageBase, frozen=True, tag="seat_given"):
    player: str
    to: str


class Recap(MessageBase, frozen=True, tag="recap"):
    hand_no: int
    events: Events
    sheet: tuple[SheetRow, ...] = ()
    went_out: tuple[Seat | None, ...] = ()


class Clock(MessageBase, frozen=True, tag="clock"):
    seconds: Annotated[float, Meta(ge=0, le=3600)]


class Hint(MessageBase, frozen=True, tag="hint"):
    seq: int
    advice: Advice
