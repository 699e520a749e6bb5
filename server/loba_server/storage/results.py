"""Store a game's result whole, so that reading it replays nothing, and add it to the standings."""

from collections.abc import Iterator
from sqlite3 import Connection

import msgspec
from msgspec import Struct

from loba_common.rules import Rules
from loba_common.scoring import chips_won
from loba_common.state import Game, SheetRow
from loba_server.storage.table_record import TableRecord

ALL_TIME = 0  # in place of an evening's number
EVENING_GAP_SECONDS = 8 * 3600


class Finisher(Struct, frozen=True):
    name: str
    bot: bool
    won: bool
    total: int
    hands: int
    points: int
    reentries: int
    chips: int


class Outcome(Struct, frozen=True):
    preset: str
    rules: Rules
    pot: int
    players: tuple[Finisher, ...]
    sheet: tuple[SheetRow, ...]

    def __post_init__(self) -> None:
        if sum(player.won for player in self.players) != 1:
            raise ValueError("a game has one winner")


def to_json(record: object) -> str:
    return msgspec.json.encode(record).decode()


def add_result(db: Connection, record: TableRecord, game: Game, now: int) -> None:
    evening, ongoing = latest_evening(db, now)
    evening += not ongoing
    players = tuple(_finishers(record, game))
    outcome = Outcome(record.preset, game.rules, game.pot, players, game.sheet)
    db.execute(
        "INSERT INTO results VALUES (?,?,?,?)", (record.game, now, evening, to_json(outcome))
    )
    db.executemany(
        """INSERT INTO standings VALUES (?, ?, ?, 1, ?, ?, ?, ?) ON CONFLICT (evening, player)
        DO UPDATE SET name = excluded.name, games = games + 1, wins = wins + excluded.wins,
            hands = hands + excluded.hands, points = points + excluded.points,
            chips = chips + excluded.chips""",
        [
            (period, p.name.casefold(), p.name, p.won, p.hands, p.points, p.chips)
            for period in (ALL_TIME, evening)
            for p in players
        ],
    )


def _finishers(record: TableRecord, game: Game) -> Iterator[Finisher]:
    for seat, (chair, chips) in enumerate(zip(record.chairs, chips_won(game), strict=True)):
        points = [added for row in game.sheet if (added := row.points[seat]) is not None]
        yield Finisher(
            name=chair.name,
            bot=chair.player is None,
            won=seat == game.winner,
            total=game.scores[seat],
            hands=len(points),
            points=sum(points),
            reentries=game.reentries[seat],
            chips=chips,
        )


def latest_evening(db: Connection, now: int) -> tuple[int, bool]:
    """Its number, and whether a game that ended now would belong to it."""
    row = db.execute("SELECT evening, ended FROM results ORDER BY ended DESC LIMIT 1").fetchone()
    return (row[0], now - row[1] < EVENING_GAP_SECONDS) if row else (0, False)
