"""What the organizer can do, and sees."""

from typing import Literal, TypeAlias

from msgspec import Struct

from loba_protocol.basics import MessageBase, RequestBase, Timestamp

Penalty: TypeAlias = Literal["mute", "remove", "ban"]


class Oversee(RequestBase, frozen=True, tag="oversee"):
    follow: bool = False


class Announce(RequestBase, frozen=True, tag="announce"):
    text: str


class CloseTable(RequestBase, frozen=True, tag="close_table"):
    table: int
    settle: bool


class FreeName(RequestBase, frozen=True, tag="free_name"):
    name: str


class ResetPin(RequestBase, frozen=True, tag="reset_pin"):
    name: str


class Rename(RequestBase, frozen=True, tag="rename"):
    name: str
    to: str
    merge: bool = False


class LockDoor(RequestBase, frozen=True, tag="lock_door"):
    locked: bool


class Penalize(RequestBase, frozen=True, tag="penalize"):
    name: str
    penalty: Penalty
    address: bool = False  # a ban also keeps out newcomers from the same address


class Pardon(RequestBase, frozen=True, tag="pardon"):
    name: str
    penalty: Penalty


OrganizerRequest: TypeAlias = (
    Oversee | Announce | CloseTable | FreeName | ResetPin | Rename | LockDoor | Penalize | Pardon
)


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


class LoggedAct(Struct, frozen=True):
    at: Timestamp
    by: str
    act: str
    subject: str
    detail: str


class Overview(MessageBase, frozen=True, tag="overview"):
    tables: tuple[TableReport, ...]
    guests: tuple[Guest, ...]
    penalized: tuple[Penalized, ...]
    locked: bool
    acts: tuple[LoggedAct, ...]
    look_alikes: tuple[tuple[str, str], ...] = ()  # records that may be one person's, oldest first
    absent: tuple[str, ...] = ()  # those who were here last
