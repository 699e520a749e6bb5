"""All that a client may send, and reading it. Each request is in the file of its subject."""

import re
from typing import TypeAlias, get_args

import msgspec

from loba_common.moves import Move
from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.basics import Ping
from loba_protocol.book import BookRequest
from loba_protocol.club import (
    GetAccuracy,
    GetGame,
    GetPlayer,
    GetRatings,
    GetReview,
    GetStandings,
    ListGames,
    MarkPaid,
    UndoPaid,
)
from loba_protocol.framing import Frame
from loba_protocol.hosting import HostRequest
from loba_protocol.lobby import Create, DeleteRules, Join, Leave, ListTables, SaveRules, Say, Watch
from loba_protocol.organizer import OrganizerRequest
from loba_protocol.people import PeopleRequest
from loba_protocol.scorepads import PadRequest
from loba_protocol.tables import (
    AcceptTerms,
    AddBot,
    AddEntropy,
    AnswerAsk,
    AskHint,
    AskRematch,
    AskSeat,
    Back,
    GiveSeat,
    Propose,
    Readmit,
    Rematch,
    Remove,
    RemoveWatcher,
    Resume,
    StandIn,
    Start,
    Vote,
)
from loba_protocol.tournaments import TournamentRequest

Request: TypeAlias = (
    Ping
    | Move
    | PeopleRequest
    | (ListTables | Create | Join | Watch | Leave | Say | SaveRules | DeleteRules)
    | (AddBot | Start | Rematch | Remove | GiveSeat | AddEntropy | StandIn | Back | AskHint)
    | (AcceptTerms | AskSeat | AnswerAsk | RemoveWatcher | Readmit | Propose | Vote | Resume)
    | AskRematch
    | (GetStandings | ListGames | GetGame | GetReview | GetAccuracy)
    | (MarkPaid | UndoPaid | GetRatings | GetPlayer)
    | (BookRequest | PadRequest | HostRequest)
    | TournamentRequest
    | OrganizerRequest
)

_BY_TYPE: dict[str, type[Request]] = {
    request.__struct_config__.tag: request for request in get_args(Request)
}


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
    if tag == "hello" and any(map(frame.get, ("screen", "code", "organizer"))):
        frame = {"name": ""} | frame
    try:
        return msgspec.convert(frame, _BY_TYPE[tag])
    except msgspec.ValidationError as error:
        # msgspec's text echoes the input, so only the field's name is passed on.
        field = re.search(r"(?:at `\$\.|missing required field `)([a-z_]+)[^`]*`\Z", str(error))
        raise Refusal("bad_field", field=field[1] if field else "type") from None
