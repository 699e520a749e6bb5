"""Coming in: who somebody is, on which device, and their own page."""

import re
import unicodedata
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_protocol.basics import MessageBase, RequestBase, Timestamp
from loba_protocol.lobby import TableChoices
from loba_protocol.tokens import MOST_OLD_TOKENS

PIN_DIGITS = range(4, 9)
MOVE_CODE_DIGITS = 6


class Hello(RequestBase, frozen=True, tag="hello"):
    protocol: int
    name: str
    token: str | None = None
    password: str | None = None
    code: str | None = None  # a move code, in place of a token
    exact: bool = False  # be refused, and not given another name, if this one is somebody's
    claim: bool | str | None = None  # anything true says: that somebody is me
    device: str = ""  # what to call this one on its owner's page
    old_tokens: Annotated[tuple[str, ...], Meta(max_length=MOST_OLD_TOKENS)] = ()
    organizer: str | None = None
    screen: bool = False
    gateway: str | None = None  # the key that lets the web gateway name its guest's `address`
    address: str | None = None
    window: str | None = None  # any text that tells this window or tab from the player's others
    returning: bool = False  # by itself, so it must not take the place of another window


class ClaimName(RequestBase, frozen=True, tag="claim"):
    name: str | None = None  # None withdraws it


class TryPin(RequestBase, frozen=True, tag="try_pin"):
    pin: str


class AnswerClaim(RequestBase, frozen=True, tag="answer_claim"):
    name: str
    accept: bool
    asked_for: str | None = None  # as it was shown, in case the claim has changed since


class SetName(RequestBase, frozen=True, tag="set_name"):
    name: str


class SetPin(RequestBase, frozen=True, tag="set_pin"):
    pin: str


class SetEmblem(RequestBase, frozen=True, tag="set_emblem"):
    emblem: str  # empty for none


class SignOut(RequestBase, frozen=True, tag="sign_out"):
    device: str | None = None  # None for this one


class GetMoveCode(RequestBase, frozen=True, tag="get_move_code"):
    pass


PeopleRequest: TypeAlias = (
    Hello | ClaimName | TryPin | AnswerClaim | SetName | SetPin | SetEmblem | SignOut | GetMoveCode
)


def digits_of(typed: str) -> str:
    """As any keyboard gives them, less the signs that group them. Empty if there is more to it."""
    bare = re.sub(r"[\W_]", "", typed)
    return "".join(str(unicodedata.decimal(char)) for char in bare) if bare.isdecimal() else ""


def checked_pin(typed: str) -> str:
    if len(pin := digits_of(typed)) not in PIN_DIGITS:
        raise Refusal("pin_form", low=PIN_DIGITS[0], high=PIN_DIGITS[-1])
    return pin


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
    asked_for: str = ""  # the name that was somebody else's
    choices: dict[str, TableChoices] = msgspec.field(default_factory=dict)  # of the saved presets
    public_url: str = ""  # by which browsers reach it from afar


PinState: TypeAlias = Literal["none", "set", "locked"]


class DeviceRow(Struct, frozen=True):
    device: str
    label: str
    used: Timestamp
    here: bool = False


class OwnClaim(Struct, frozen=True):
    name: str
    pin: PinState


class Profile(MessageBase, frozen=True, tag="profile"):
    name: str
    pin: PinState = "none"
    devices: tuple[DeviceRow, ...] = ()
    claim: OwnClaim | None = None
    outside: bool = False  # a locked door
    offer_pin: bool = False


class Addresses(MessageBase, frozen=True, tag="addresses"):
    addresses: tuple[str, ...]


class MoveCode(MessageBase, frozen=True, tag="move_code"):
    code: str
    seconds: int


class Claim(Struct, frozen=True):
    """Whoever now goes by `name` says that they are `asked_for`."""

    name: str
    asked_for: str
    device: str = ""
    address: str = ""  # empty while they are away
    table: int = 0  # if set, a yes hands over only the seat at that table


class Claims(MessageBase, frozen=True, tag="claims"):
    claims: tuple[Claim, ...]
