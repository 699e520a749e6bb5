"""Scorepads, for games with real cards, and agreeing on results or putting them right."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta

from loba_common.rules import MAX_SEATS
from loba_common.scorepad import Written, WrittenHand
from loba_protocol.basics import MessageBase, RequestBase, RowId


class OpenPad(RequestBase, frozen=True, tag="open_pad"):
    players: Annotated[tuple[str, ...], Meta(max_length=MAX_SEATS)]  # a new name is a new person
    preset: str | None = None
    rules: dict[str, Any] | None = None


class WriteHand(RequestBase, frozen=True, tag="write_hand"):
    pad: int
    version: int
    number: int  # one that is there, or the next
    hand: WrittenHand | None  # None rubs out the last


class AddToPad(RequestBase, frozen=True, tag="add_to_pad"):
    pad: int
    name: str


class DropFromPad(RequestBase, frozen=True, tag="drop_from_pad"):
    pad: int
    version: int
    seat: int


class PassPad(RequestBase, frozen=True, tag="pass_pad"):
    pad: int
    to: str | None = None  # None takes it


class EndPad(RequestBase, frozen=True, tag="end_pad"):
    pad: int
    version: int
    counts: bool = True  # or it is thrown away


class ConfirmResult(RequestBase, frozen=True, tag="confirm_result"):
    game: RowId


class CorrectResult(RequestBase, frozen=True, tag="correct_result"):
    game: RowId


class VoidResult(RequestBase, frozen=True, tag="void_result"):
    game: RowId


PadRequest: TypeAlias = (OpenPad | WriteHand | AddToPad | DropFromPad | PassPad | EndPad) | (
    ConfirmResult | CorrectResult | VoidResult
)


class PadInfo(MessageBase, frozen=True, tag="pad"):
    pad: int  # tables and pads are numbered together
    version: int
    preset: str
    players: tuple[str, ...]
    written: Written
    keeper: str = ""
    tournament: bool = False
    corrects: int = 0  # the game whose result it will replace


class PadClosed(MessageBase, frozen=True, tag="pad_closed"):
    pad: int
    game: int = 0  # that it has become
