"""Requests and messages for running a night: seats, stopping, debts and the organizer."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct, field

from loba_common.melds import Seat
from loba_common.refusal import Detail

Ending: TypeAlias = Literal["stop", "keep"]
Penalty: TypeAlias = Literal["mute", "remove", "ban"]
_Time: TypeAlias = Annotated[int, Meta(ge=0, lt=2**34)]


class _Request(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class AskSeat(_Request, frozen=True, tag="ask_seat"):
    seat: int | None = None  # None for a new one


class AnswerAsk(_Request, frozen=True, tag="answer_ask"):
    name: str
    accept: bool


class RemoveWatcher(_Request, frozen=True, tag="remove_watcher"):
    name: str


class Readmit(_Request, frozen=True, tag="readmit"):
    name: str


class Propose(_Request, frozen=True, tag="propose"):
    ending: Ending


class Vote(_Request, frozen=True, tag="vote"):
    ending: Ending
    agree: bool


class Resume(_Request, frozen=True, tag="resume"):
    pass


class MarkPaid(_Request, frozen=True, tag="mark_paid"):
    evening: int
    payer: str
    payee: str
    chips: int


class Oversee(_Request, frozen=True, tag="oversee"):
    follow: bool = False


class Announce(_Request, frozen=True, tag="announce"):
    text: str


class CloseTable(_Request, frozen=True, tag="close_table"):
    table: int
    settle: bool


class FreeName(_Request, frozen=True, tag="free_name"):
    name: str


class Rename(_Request, frozen=True, tag="rename"):
    name: str
    to: str
    merge: bool = False


class LockDoor(_Request, frozen=True, tag="lock_door"):
    locked: bool


class Penalize(_Request, frozen=True, tag="penalize"):
    name: str
    penalty: Penalty
    address: bool = False  # a ban also keeps out newcomers from the same address


class Pardon(_Request, frozen=True, tag="pardon"):
    name: str
    penalty: Penalty


OrganizerRequest: TypeAlias = (
    Oversee | Announce | CloseTable | FreeName | Rename | LockDoor | Penalize | Pardon
)
NightRequest: TypeAlias = (
    AskSeat
    | AnswerAsk
    | RemoveWatcher
    | Readmit
    | Propose
    | Vote
    | Resume
    | MarkPaid
    | OrganizerRequest
)


class SeatAsk(Struct, frozen=True):
    name: str
    seat: Seat | None
    accepted: bool = False


class Proposal(Struct, frozen=True):
    ending: Ending
    by: str
    awaited: tuple[str, ...]


class TableReport(Struct, frozen=True):
    table: int
    status: str
    players: tuple[str, ...]
    totals: tuple[int, ...]
    hand_no: int
    stake: int
    awaited: tuple[str, ...]
    seconds: int


class Guest(Struct, frozen=True):
    name: str
    table: int | None
    address: str  # empty for somebody who holds a seat but is not connected
    shared: bool  # with somebody else, so that it cannot be banned
    organizer: bool


class Penalized(Struct, frozen=True):
    name: str
    penalty: Penalty


class Act(Struct, frozen=True):
    at: _Time
    by: str
    act: str
    subject: str
    detail: str


class _Message(Struct, frozen=True, tag_field="type"):
    pass


class Overview(_Message, frozen=True, tag="overview"):
    tables: tuple[TableReport, ...]
    guests: tuple[Guest, ...]
    penalized: tuple[Penalized, ...]
    locked: bool
    acts: tuple[Act, ...]


class Notice(_Message, frozen=True, tag="notice"):
    kind: str
    data: dict[str, Detail] = field(default_factory=dict)


NightMessage: TypeAlias = Overview | Notice
