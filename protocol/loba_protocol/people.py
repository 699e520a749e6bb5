"""Coming in: who somebody is, and on which device."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from loba_common.rules import Rules
from loba_protocol.basics import MessageBase, RequestBase
from loba_protocol.tokens import HINT_CHARS


class Hello(RequestBase, frozen=True, tag="hello"):
    protocol: int
    name: str
    token: str | None = None
    password: str | None = None
    code: str | None = None  # a move code, in place of a token
    claim: str | None = None  # any secret text: asks for the seat that is held under `name`
    organizer: str | None = None
    screen: bool = False
    gateway: str | None = None  # the key that lets the web gateway name its guest's `address`
    address: str | None = None
    window: str | None = None  # any text that tells this window or tab from the player's others
    returning: bool = False  # by itself, so it must not take the place of another window


class Prove(RequestBase, frozen=True, tag="prove"):
    """Asks the server to show that it knows a token, before the token is sent."""

    hint: Annotated[str, Meta(pattern=rf"\A[0-9a-f]{{{HINT_CHARS}}}\Z")]
    nonce: Annotated[str, Meta(max_length=64)]


class GetMoveCode(RequestBase, frozen=True, tag="get_move_code"):
    pass


class AnswerClaim(RequestBase, frozen=True, tag="answer_claim"):
    name: str
    accept: bool


class Welcome(MessageBase, frozen=True, tag="welcome"):
    protocol: int
    name: str
    token: str
    server: str = ""
    addresses: tuple[str, ...] = ()
    presets: dict[str, Rules] = msgspec.field(default_factory=dict)
    default_preset: str = "basic"
    table: int | None = None
    features: tuple[str, ...] = ()
    organizer: bool = False
    saved: dict[str, str] = msgspec.field(default_factory=dict)  # who saved which of `presets`


class Proof(MessageBase, frozen=True, tag="proof"):
    proof: str
    ip: str  # with `port`, the server's end of the connection
    port: int


class Addresses(MessageBase, frozen=True, tag="addresses"):
    addresses: tuple[str, ...]


class MoveCode(MessageBase, frozen=True, tag="move_code"):
    code: str
    seconds: int


class Claim(Struct, frozen=True):
    """Somebody without the token asks for the seat that is held under this name."""

    name: str
    table: int
    address: str


class Claims(MessageBase, frozen=True, tag="claims"):
    claims: tuple[Claim, ...]
