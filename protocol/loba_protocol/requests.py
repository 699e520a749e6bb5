"""What a client sends. The moves themselves are in `loba_common.moves`."""

import re
from typing import Annotated, Any, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct

from loba_common.advice import Level
from loba_common.moves import Move
from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.framing import Frame
from loba_protocol.limits import TURN_SECONDS
from loba_protocol.night import NightRequest
from loba_protocol.rule_sets import RuleSetRequest
from loba_protocol.season import SeasonRequest
from loba_protocol.tokens import HINT_CHARS
from loba_protocol.tournaments import TournamentRequest

# An id that SQLite can hold.
RowId: TypeAlias = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class _Request(Struct, frozen=True, tag_field="type", omit_defaults=True):
    pass


class Hello(_Request, frozen=True, tag="hello"):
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


class Prove(_Request, frozen=True, tag="prove"):
    """Asks the server to show that it knows a token, before the token is sent."""

    hint: Annotated[str, Meta(pattern=rf"\A[0-9a-f]{{{HINT_CHARS}}}\Z")]
    nonce: Annotated[str, Meta(max_length=64)]


class Ping(_Request, frozen=True, tag="ping"):
    pass


class Say(_Request, frozen=True, tag="chat"):
    text: str


class ListTables(_Request, frozen=True, tag="list_tables"):
    follow: bool = False


class Create(_Request, frozen=True, tag="create"):
    seats: int | None = None
    preset: str | None = None
    rules: dict[str, Any] | None = None
    hints: bool = True
    turn_seconds: int = 0
    memory_aids: bool = True


class Join(_Request, frozen=True, tag="join"):
    table: int


class Watch(_Request, frozen=True, tag="watch"):
    table: int


class Leave(_Request, frozen=True, tag="leave"):
    pass


class AddEntropy(_Request, frozen=True, tag="entropy"):
    commitment: str
    value: Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,64}\Z")]


class AskHint(_Request, frozen=True, tag="hint"):
    pass


class AddBot(_Request, frozen=True, tag="add_bot"):
    level: Level | None = None


class Start(_Request, frozen=True, tag="start"):
    pass


class Rematch(_Request, frozen=True, tag="rematch"):
    change: Create | None = None  # the choices of a new table, in place of this one's


class Remove(_Request, frozen=True, tag="remove"):
    seat: int


class StandIn(_Request, frozen=True, tag="stand_in"):
    seat: int


class Back(_Request, frozen=True, tag="back"):
    pass


class GiveSeat(_Request, frozen=True, tag="give_seat"):
    seat: int
    name: str


class GetMoveCode(_Request, frozen=True, tag="get_move_code"):
    pass


class AnswerClaim(_Request, frozen=True, tag="answer_claim"):
    name: str
    accept: bool


class GetStandings(_Request, frozen=True, tag="get_standings"):
    pass


class ListGames(_Request, frozen=True, tag="list_games"):
    before: RowId | None = None


class GetGame(_Request, frozen=True, tag="get_game"):
    game: RowId
    start: Annotated[int, Meta(ge=0, lt=2**31)] = 0


class GetReview(_Request, frozen=True, tag="get_review"):
    game: RowId


class GetAccuracy(_Request, frozen=True, tag="get_accuracy"):
    name: str


HostRequest: TypeAlias = AddBot | Start | Rematch | Remove | GiveSeat
SeatRequest: TypeAlias = AddEntropy | StandIn | Back
ArchiveRequest: TypeAlias = GetStandings | ListGames | GetGame
LobbyRequest: TypeAlias = ListTables | Create | Join | Watch | Leave | Say
IdentityRequest: TypeAlias = Hello | Prove | GetMoveCode | AnswerClaim
Request: TypeAlias = (
    IdentityRequest
    | Ping
    | AskHint
    | GetReview
    | GetAccuracy
    | SeatRequest
    | LobbyRequest
    | HostRequest
    | NightRequest
    | ArchiveRequest
    | RuleSetRequest
    | TournamentRequest
    | SeasonRequest
    | Move
)

_BY_TYPE: dict[str, type[Request]] = {
    request.__struct_config__.tag: request for request in get_args(Request)
}


def check_turn_seconds(seconds: object) -> None:
    if seconds != 0 and seconds not in TURN_SECONDS:
        low, high = TURN_SECONDS[0], TURN_SECONDS[-1]
        raise Refusal("option_range", option="turn_seconds", low=low, high=high)


def integer_field(frame: Frame, name: str) -> int | None:
    """A request's `id` or `seq`."""
    value = frame.get(name)
    if value is not None and type(value) is not int:
        raise Refusal("bad_field", field=name)
    return value


def parse_request(frame: Frame) -> Request:
    tag = frame.get("type")
    if not isinstance(tag, str) or tag not in _BY_TYPE:
        raise Refusal("unknown_type")
    # Before the other fields, which another version of the protocol may have changed.
    if tag == "hello" and integer_field(frame, "protocol") not in (PROTOCOL, None):
        raise Refusal("bad_protocol", protocol=PROTOCOL)
    if tag == "hello" and (frame.get("screen") or frame.get("code")):
        frame = {"name": ""} | frame
    try:
        return msgspec.convert(frame, _BY_TYPE[tag])
    except msgspec.ValidationError as error:
        # msgspec's text echoes the input, so only the field's name is passed on.
        field = re.search(r"(?:at `\$\.|missing required field `)([a-z_]+)[^`]*`\Z", str(error))
        raise Refusal("bad_field", field=field[1] if field else "type") from None
