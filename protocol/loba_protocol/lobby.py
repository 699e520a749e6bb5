"""The lobby: finding and opening tables, chat, and saved rules."""

import re
import unicodedata
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS, Rules
from loba_protocol.basics import MessageBase, RequestBase
from loba_protocol.limits import TURN_SECONDS


class ListTables(RequestBase, frozen=True, tag="list_tables"):
    follow: bool = False


class Create(RequestBase, frozen=True, tag="create"):
    seats: int | None = None
    preset: str | None = None
    rules: dict[str, Any] | None = None
    hints: bool | None = None  # None: only while a single person sits there
    turn_seconds: int = 0
    memory_aids: bool = True


class Terms(Struct, frozen=True):
    """What nobody is in for without having accepted it."""

    stake: int = 0
    hints: bool = False  # also among people


class Join(RequestBase, frozen=True, tag="join"):
    table: int
    terms: Terms | None = None  # as they were shown, so that no others are accepted


class Watch(RequestBase, frozen=True, tag="watch"):
    table: int


class Leave(RequestBase, frozen=True, tag="leave"):
    pass


class Say(RequestBase, frozen=True, tag="chat"):
    text: str
    reaction: str = ""  # which then takes the text's place


def check_turn_seconds(seconds: object) -> None:
    if seconds != 0 and seconds not in TURN_SECONDS:
        low, high = TURN_SECONDS[0], TURN_SECONDS[-1]
        raise Refusal("option_range", option="turn_seconds", low=low, high=high)


PRESET_NAME_CHARS = 16


class TableChoices(Struct, frozen=True):
    """What `Create` holds beside the rules."""

    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)] = MAX_SEATS
    hints: bool | None = None
    turn_seconds: int = 0
    memory_aids: bool = True


class SaveRules(RequestBase, frozen=True, tag="save_rules"):
    name: str
    rules: dict[str, Any]
    choices: TableChoices = TableChoices()


class DeleteRules(RequestBase, frozen=True, tag="delete_rules"):
    name: str


def preset_name(typed: str) -> str:
    """As it is listed and typed from then on: `Friday night` is `friday_night`."""
    name = re.sub(r"[-\s]+", "_", unicodedata.normalize("NFKC", typed).strip().lower())
    if not re.fullmatch(rf"\w{{1,{PRESET_NAME_CHARS}}}", name) or not any(map(str.isalnum, name)):
        raise Refusal("rules_name", most=PRESET_NAME_CHARS)
    return name


Status: TypeAlias = Literal["waiting", "playing", "finished"]


SeatCount: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEATS)]


class TableRow(Struct, frozen=True):
    table: int
    players: tuple[str, ...]
    seats: SeatCount
    preset: str
    status: Status
    totals: tuple[int, ...] = ()
    hand_no: int = 0
    kept: bool = False
    terms: Terms = Terms()
    owners: tuple[str, ...] = ()  # of seats that somebody else is playing


class Tables(MessageBase, frozen=True, tag="tables"):
    tables: tuple[TableRow, ...]
    people: tuple[str, ...] = ()


class TableListed(MessageBase, frozen=True, tag="table_listed"):
    row: TableRow


class TableUnlisted(MessageBase, frozen=True, tag="table_unlisted"):
    table: int


class Presence(MessageBase, frozen=True, tag="presence"):
    name: str
    here: bool


class Chat(MessageBase, frozen=True, tag="chat"):
    name: str
    text: str
    id: int = 0  # rises, also across restarts
    reaction: str = ""


class ChatHistory(MessageBase, frozen=True, tag="chat_history"):
    lines: tuple[Chat, ...]


class PresetsChanged(MessageBase, frozen=True, tag="presets"):
    presets: dict[str, Rules]
    saved: dict[str, str]
    choices: dict[str, TableChoices] = field(default_factory=dict)
