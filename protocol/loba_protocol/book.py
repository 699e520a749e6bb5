"""The club's book, a page at a time: nights, seasons, results, and all of it to take away."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from loba_common.scorepad import Written
from loba_protocol.basics import MessageBase, RequestBase, RowId, Timestamp
from loba_protocol.club import Debt, GameRow, Rating, Standing

PeriodKind: TypeAlias = Literal["night", "season", "tournament", "all"]
Part: TypeAlias = Literal["players", "games", "debts", "ratings", "bots", "periods"]
PAGE_ROWS, MOST_ROWS = 25, 1000
SEASON_NAME_CHARS = 40


class GetClub(RequestBase, frozen=True, tag="get_club"):
    kind: PeriodKind = "night"
    number: RowId | None = None  # None for tonight, or the latest season or tournament
    part: Part = "players"
    start: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    most: Annotated[int, Meta(ge=1, le=MOST_ROWS)] = PAGE_ROWS


class GetResult(RequestBase, frozen=True, tag="get_result"):
    game: RowId


class RunSeason(RequestBase, frozen=True, tag="run_season"):
    step: Literal["open", "name", "close"]
    name: str = ""


class GetExport(RequestBase, frozen=True, tag="get_export"):
    start: Annotated[int, Meta(ge=0)] = 0  # 0 makes a new one


BookRequest: TypeAlias = GetClub | GetResult | RunSeason | GetExport


class Period(Struct, frozen=True):
    kind: PeriodKind
    number: int = 0
    name: str = ""  # of a season, if it has been given one
    first: Timestamp = 0  # when its first and last games ended
    last: Timestamp = 0
    games: int = 0
    current: bool = False  # tonight, or a season or tournament that is not over
    champion: str = ""


class Leader(Standing, frozen=True):
    nights: int = 0  # on which they played
    score: int = 0  # in a tournament


class Club(MessageBase, frozen=True, tag="club"):
    """Only the list of its `part` is filled."""

    period: Period
    part: Part
    start: int = 0
    more: bool = False
    leaders: tuple[Leader, ...] = ()
    games: tuple[GameRow, ...] = ()
    debts: tuple[Debt, ...] = ()
    ratings: tuple[Rating, ...] = ()
    periods: tuple[Period, ...] = ()


class SeatResult(Struct, frozen=True):
    name: str
    place: int
    total: int
    chips: int
    confirmed: bool


class GameResult(MessageBase, frozen=True, tag="result"):
    row: GameRow
    seats: tuple[SeatResult, ...]
    written: Written


class ExportPart(MessageBase, frozen=True, tag="export"):
    """Of a zip file."""

    start: int
    size: int
    data: str  # base64, since a frame holds no bytes
