"""What the server sends. The `state` message is `loba_common.view.View`."""

from typing import Annotated, Literal, TypeAlias, get_args

import msgspec
from msgspec import Meta, Struct

from loba_common.advice import Advice, Level
from loba_common.events import Event, Events
from loba_common.melds import Seat
from loba_common.moves import AnyMove
from loba_common.refusal import Detail, Refusal
from loba_common.review import Percent, Review
from loba_common.rules import MAX_SEATS, OPTIONS, Rules
from loba_common.state import SheetRow
from loba_common.view import View
from loba_protocol.framing import Frame
from loba_protocol.night import NightMessage, Proposal, SeatAsk
from loba_protocol.rule_sets import PresetsChanged
from loba_protocol.season import PlayerPage, Ratings
from loba_protocol.season import Timestamp as Timestamp
from loba_protocol.tournaments import Tournament

Status: TypeAlias = Literal["waiting", "playing", "finished"]
WhyLeft: TypeAlias = Literal["left", "removed", "closed", "broken", "kept"]
SeatCount: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_SEATS)]


class _Message(Struct, frozen=True, tag_field="type"):
    pass


class Ok(_Message, frozen=True, tag="ok"):
    id: int


class Error(_Message, frozen=True, tag="error"):
    code: str
    message: str
    id: int | None = None
    reason: str = ""
    data: dict[str, Detail] = msgspec.field(default_factory=dict)


class Welcome(_Message, frozen=True, tag="welcome"):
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


class Proof(_Message, frozen=True, tag="proof"):
    proof: str
    ip: str  # with `port`, the server's end of the connection
    port: int


class Addresses(_Message, frozen=True, tag="addresses"):
    addresses: tuple[str, ...]


class Chat(_Message, frozen=True, tag="chat"):
    name: str
    text: str
    id: int = 0  # rises, also across restarts


class ChatHistory(_Message, frozen=True, tag="chat_history"):
    lines: tuple[Chat, ...]


class MoveCode(_Message, frozen=True, tag="move_code"):
    code: str
    seconds: int


class Claim(Struct, frozen=True):
    """Somebody without the token asks for the seat that is held under this name."""

    name: str
    table: int
    address: str


class Claims(_Message, frozen=True, tag="claims"):
    claims: tuple[Claim, ...]


class TableRow(Struct, frozen=True):
    table: int
    players: tuple[str, ...]
    seats: SeatCount
    preset: str
    status: Status
    totals: tuple[int, ...] = ()
    hand_no: int = 0
    kept: bool = False


class Tables(_Message, frozen=True, tag="tables"):
    tables: tuple[TableRow, ...]
    people: tuple[str, ...] = ()


class TableListed(_Message, frozen=True, tag="table_listed"):
    row: TableRow


class TableUnlisted(_Message, frozen=True, tag="table_unlisted"):
    table: int


class Presence(_Message, frozen=True, tag="presence"):
    name: str
    here: bool


class Player(Struct, frozen=True):
    name: str
    bot: bool
    connected: bool
    level: Level | None = None
    stand_in: bool = False
    entropy: str = ""
    removed: bool = False  # in mid-game, so that the seat's result is a bot's


class TableInfo(_Message, frozen=True, tag="table"):
    table: int
    you: Seat | None
    host: Seat
    rules: Rules
    players: Annotated[tuple[Player, ...], Meta(max_length=MAX_SEATS)]
    seats: SeatCount = MAX_SEATS
    preset: str = ""
    status: Status = "waiting"
    watchers: tuple[str, ...] = ()
    hints: bool = False
    turn_seconds: int = 0
    commitment: str = ""
    game: int | None = None
    hosted: bool = True  # if not, `host` means nothing
    last_hand: bool = False  # the game stops when the hand in play ends
    kept: bool = False  # for another night, so that it waits for its players
    asks: tuple[SeatAsk, ...] = ()
    proposal: Proposal | None = None
    removed: tuple[str, ...] = ()
    memory_aids: bool = True

    def __post_init__(self) -> None:
        if max(self.host, self.you or 0) >= len(self.players):
            raise ValueError("a seat that nobody sits in")


class Left(_Message, frozen=True, tag="left"):
    why: WhyLeft


class SeatGiven(_Message, frozen=True, tag="seat_given"):
    player: str
    to: str


class Recap(_Message, frozen=True, tag="recap"):
    hand_no: int
    events: Events
    sheet: tuple[SheetRow, ...] = ()
    went_out: tuple[Seat | None, ...] = ()


class Clock(_Message, frozen=True, tag="clock"):
    seconds: Annotated[float, Meta(ge=0, le=3600)]


class Hint(_Message, frozen=True, tag="hint"):
    seq: int
    advice: Advice


class Standing(Struct, frozen=True):
    name: str
    games: int
    wins: int
    hands: int
    points: int
    chips: int

    @property
    def points_a_hand(self) -> float:
        return self.points / self.hands if self.hands else 0.0


class Debt(Struct, frozen=True):
    payer: str
    payee: str
    chips: int
    evening: int = 0
    since: Timestamp = 0


class Standings(_Message, frozen=True, tag="standings"):
    tonight: tuple[Standing, ...]
    all_time: tuple[Standing, ...]
    debts: tuple[Debt, ...]
    earlier_debts: tuple[Debt, ...] = ()


class GameRow(Struct, frozen=True):
    game: int
    ended: Timestamp
    preset: str
    players: tuple[str, ...]
    winner: str
    hands: int
    pot: int


class Games(_Message, frozen=True, tag="games"):
    games: tuple[GameRow, ...]
    more: bool


class GameRecord(_Message, frozen=True, tag="game"):
    """A finished game, with a page of its moves from `start` on."""

    game: int
    rules: Rules
    players: tuple[str, ...]
    secret: str
    entropy: tuple[str, ...]  # of the seats that the game began with
    start: int
    moves: tuple[tuple[Seat, AnyMove], ...]
    more: bool


class Reviewing(_Message, frozen=True, tag="reviewing"):
    game: int
    hand_no: int = 0  # 0 while it waits
    hands: int = 0
    ahead: int = 0


class GameReview(_Message, frozen=True, tag="review"):
    game: int
    players: tuple[str, ...]
    review: Review

    def __post_init__(self) -> None:
        review, seats = self.review, len(self.players)
        if {len(review.seats), *(len(moment.chances) for moment in review.chart)} != {seats}:
            raise ValueError("a review has figures for each seat")
        if any(each.moment not in range(len(review.chart)) for each in review.mistakes):
            raise ValueError("a mistake that is off the chart")


class Accuracy(_Message, frozen=True, tag="accuracy"):
    name: str
    games: tuple[tuple[int, Percent], ...]  # each game's number and accuracy, oldest first
    pending: int = 0


Message: TypeAlias = (
    Ok
    | Error
    | Welcome
    | PresetsChanged
    | Proof
    | Addresses
    | Chat
    | ChatHistory
    | MoveCode
    | Claims
    | Tables
    | TableListed
    | TableUnlisted
    | Presence
    | TableInfo
    | Left
    | SeatGiven
    | View
    | Recap
    | Clock
    | Hint
    | Reviewing
    | GameReview
    | Accuracy
    | Standings
    | Games
    | GameRecord
    | NightMessage
    | Tournament
    | Ratings
    | PlayerPage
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
