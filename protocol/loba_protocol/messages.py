"""All that a server may send, and reading it. Each message is in the file of its subject."""

from typing import TypeAlias, get_args

import msgspec

from loba_common.events import Event
from loba_common.refusal import Refusal
from loba_common.rules import OPTIONS
from loba_common.view import View
from loba_protocol.basics import Error, Notice, Ok
from loba_protocol.book import Club, ExportPart, GameResult
from loba_protocol.club import (
    Accuracy,
    GameReview,
    Games,
    PastGame,
    PersonPage,
    Ratings,
    Reviewing,
    Standings,
)
from loba_protocol.framing import Frame
from loba_protocol.hosting import BackupReport, Hosting
from loba_protocol.lobby import (
    Chat,
    ChatHistory,
    Presence,
    PresetsChanged,
    TableListed,
    Tables,
    TableUnlisted,
)
from loba_protocol.organizer import Overview
from loba_protocol.people import Addresses, Claims, MoveCode, Profile, Welcome
from loba_protocol.scorepads import PadClosed, PadInfo
from loba_protocol.tables import Clock, Hint, Left, Recap, SeatGiven, TableInfo
from loba_protocol.tournaments import TournamentInfo

Message: TypeAlias = (
    (Ok | Error | Notice)
    | (Welcome | Profile | Addresses | MoveCode | Claims)
    | (Tables | TableListed | TableUnlisted | Presence | Chat | ChatHistory | PresetsChanged)
    | (TableInfo | Left | SeatGiven | View | Recap | Clock | Hint)
    | (Standings | Games | PastGame | Reviewing | GameReview | Accuracy | Ratings | PersonPage)
    | (Club | GameResult | ExportPart | PadInfo | PadClosed)
    | (Hosting | BackupReport)
    | TournamentInfo
    | Overview
)

_BY_TYPE: dict[str, type[Message]] = {
    message.__struct_config__.tag: message for message in get_args(Message)
}


_EVENT_KINDS = tuple(event.__struct_config__.tag for event in get_args(Event))


def parse_message(frame: Frame) -> Message | None:
    """None for a type that this release does not know. Unknown kinds of event are left out."""
    tag = frame.get("type")
    if not isinstance(tag, str) or tag not in _BY_TYPE:
        return None
    if isinstance(events := frame.get("events"), list):
        known = [e for e in events if isinstance(e, dict) and e.get("kind") in _EVENT_KINDS]
        frame = frame | {"events": known}
    # Unlike any other unknown field, an option changes what all the rest means.
    if isinstance(rules := frame.get("rules"), dict) and rules.keys() - OPTIONS.keys():
        raise Refusal("bad_field", field=tag)
    try:
        return msgspec.convert(frame, _BY_TYPE[tag])
    except msgspec.ValidationError:
        raise Refusal("bad_field", field=tag) from None
