"""What requests and messages are built on, and those that belong to no subject."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, field

from loba_common.refusal import Detail


class RequestBase(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class MessageBase(Struct, frozen=True, tag_field="type"):
    pass


Timestamp: TypeAlias = Annotated[int, Meta(ge=0, lt=2**34)]


# An id that SQLite can hold.
RowId: TypeAlias = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class Ping(RequestBase, frozen=True, tag="ping"):
    pass


class Ok(MessageBase, frozen=True, tag="ok"):
    id: int


class Error(MessageBase, frozen=True, tag="error"):
    code: str
    message: str
    id: int | None = None
    reason: str = ""
    data: dict[str, Detail] = field(default_factory=dict)


class Notice(MessageBase, frozen=True, tag="notice"):
    kind: str
    data: dict[str, Detail] = field(default_factory=dict)
