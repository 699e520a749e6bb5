"""Read the finished games and the standings."""

import logging
from collections.abc import Iterator
from itertools import islice
from sqlite3 import Connection
from typing import Literal

import msgspec

from loba_common.moves import AnyMove
from loba_common.refusal import Refusal
from loba_protocol.club import (
    GameRow,
    Games,
    GetGame,
    GetStandings,
    ListGames,
    PastGame,
    Standing,
    Standings,
)
from loba_protocol.requests import ArchiveRequest
from loba_server import limits
from loba_server.storage import debts
from loba_server.storage.results import ALL_TIME, FinishedGame, Outcome
from loba_server.storage.table_record import TableRecord

log = logging.getLogger(__name__)

_DAMAGE = (ValueError, msgspec.DecodeError)
_read_move = msgspec.json.Decoder(AnyMove).decode


def standings_of(db: Connection, evening: int) -> tuple[Standing, ...]:
    rows = db.execute(
        """SELECT name, games, wins, hands, points, chips FROM standings WHERE evening = ?
        ORDER BY wins DESC, chips DESC, 1.0 * points / hands, player""",
        (evening,),
    )
    return tuple(Standing(*row) for row in rows)


def standings(db: Connection, evening: int) -> Standings:
    most = limits.STANDINGS_ROWS
    unpaid = list(islice(debts.unpaid(db), most))
    return Standings(
        tonight=standings_of(db, evening)[:most],
        all_time=standings_of(db, ALL_TIME)[:most],
        debts=tuple(debt for debt in unpaid if debt.evening == evening),
        earlier_debts=tuple(debt for debt in unpaid if debt.evening != evening),
    )


def finished_games(
    db: Connection,
    before: int | None = None,
    order: Literal["ASC", "DESC"] = "DESC",
    first: int = 0,
) -> Iterator[FinishedGame]:
    """By number, less any that is damaged."""
    # As bytes, or SQLite would fail the whole query on one text that is not UTF-8.
    rows = db.execute(
        f"""SELECT game, ended, evening, CAST(outcome AS BLOB) FROM results
        WHERE game >= ? AND game < ? ORDER BY game {order}""",
        (first, 2**63 - 1 if before is None else before),
    )
    for game, ended, evening, outcome in rows:
        try:
            yield FinishedGame(game, ended, evening, msgspec.json.decode(outcome, type=Outcome))
        except _DAMAGE:
            log.warning("The result of game %d is damaged, and is left out.", game)


def moves_of(db: Connection, game: int, start: int = 0) -> Iterator[tuple[int, AnyMove]]:
    rows = db.execute(
        "SELECT number, seat, move FROM moves WHERE game = ? AND number >= ? ORDER BY number",
        (game, start),
    )
    for expected, (number, seat, move) in enumerate(rows, start):
        if number != expected:
            raise ValueError(f"move {expected} is missing")
        yield seat, _read_move(move)


def answer(db: Connection, request: ArchiveRequest, tonight: int) -> Standings | Games | PastGame:
    match request:
        case GetStandings():
            return standings(db, tonight)
        case ListGames():
            page = list(islice(finished_games(db, request.before), limits.GAMES_A_PAGE + 1))
            rows = tuple(map(_row, page[: limits.GAMES_A_PAGE]))
            return Games(rows, more=len(page) > len(rows))
        case GetGame():
            try:
                return _record(db, request)
            except _DAMAGE:
                raise Refusal("damaged_game") from None


def _row(finished: FinishedGame) -> GameRow:
    outcome = finished.outcome
    return GameRow(
        game=finished.game,
        ended=finished.ended,
        preset=outcome.preset,
        players=tuple(player.name for player in outcome.players),
        winner=", ".join(player.name for player in outcome.players if player.won),
        hands=len(outcome.sheet),
        pot=outcome.pot,
    )


def _record(db: Connection, request: GetGame) -> PastGame:
    # The join is what keeps the secret of an unfinished game on the server.
    row = db.execute(
        "SELECT setup FROM games JOIN results ON game = id WHERE id = ?", (request.game,)
    ).fetchone()
    if row is None:
        raise Refusal("no_such_game")
    record = msgspec.json.decode(row[0], type=TableRecord)
    page = tuple(islice(moves_of(db, request.game, request.start), limits.MOVES_A_PAGE + 1))
    return PastGame(
        game=request.game,
        rules=record.rules,
        players=record.names,
        secret=record.secret,
        entropy=record.entropy,
        start=request.start,
        moves=page[: limits.MOVES_A_PAGE],
        more=len(page) > limits.MOVES_A_PAGE,
    )
