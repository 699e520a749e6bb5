"""Requests for the standings and for finished games."""

from itertools import islice
from sqlite3 import Connection

import msgspec

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS
from loba_protocol.club import GameRow, Games, GetGame, GetStandings, ListGames, PastGame, Standings
from loba_server import limits
from loba_server.club.book import unconfirmed_games
from loba_server.club.debts import lately_paid, unpaid_debts
from loba_server.club.results import FinishedGame, Results, finished_games
from loba_server.club.standings import ALL_TIME, standings_of
from loba_server.people.user import User
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database
from loba_server.tables.setup import GameDeal
from loba_server.tables.store import moves_of

_SEATED = f"""SELECT coalesce(name, bot) FROM finishers LEFT JOIN people ON id = person
WHERE game = ? AND seat < {MAX_SEATS} ORDER BY seat"""


def past_game_routes(db: Database, results: Results) -> Routes:
    async def get_standings(user: User, _: GetStandings) -> None:
        user.send(await db.read(all_standings, results.tonight(), user.id, user.organizer))

    async def list_games(user: User, request: ListGames) -> None:
        user.send(await db.read(_page_of_games, request.before))

    async def get_game(user: User, request: GetGame) -> None:
        user.send(await db.read(past_game, request.game, request.start, limits.MOVES_A_PAGE))

    return {
        GetStandings: Route(get_standings, heavy=True, for_screens=True),
        ListGames: Route(list_games, heavy=True),
        GetGame: Route(get_game, heavy=True),
    }


def all_standings(
    db: Connection, evening: int, person: int = 0, organizer: bool = False
) -> Standings:
    most = limits.STANDINGS_ROWS
    unpaid = unpaid_debts(db, 0, most, first=person)
    waiting = unconfirmed_games(db, None if organizer else person, limits.TO_CONFIRM)
    return Standings(
        tonight=standings_of(db, evening, most),
        all_time=standings_of(db, ALL_TIME, most),
        debts=tuple(debt for debt in unpaid if debt.evening == evening),
        earlier_debts=tuple(debt for debt in unpaid if debt.evening != evening),
        paid_debts=tuple(lately_paid(db)[:most]),
        to_confirm=tuple(map(row_of_game, waiting)),
    )


def past_game(db: Connection, game: int, start: int = 0, most: int | None = None) -> PastGame:
    # The join is what keeps the secret of an unfinished game on the server.
    query = "SELECT CAST(deal AS BLOB) FROM games JOIN results ON game = id WHERE id = ?"
    if (row := db.execute(query, (game,)).fetchone()) is None:
        raise Refusal("no_such_game")
    if row[0] == b"null":
        raise Refusal("real_cards")
    try:
        deal, moves = msgspec.json.decode(row[0], type=GameDeal), moves_of(db, game, start)
        page, more = tuple(islice(moves, most)), next(moves, None) is not None
    except (ValueError, msgspec.DecodeError):
        raise Refusal("damaged_game") from None
    if len(players := tuple(name for (name,) in db.execute(_SEATED, (game,)))) < len(deal.entropy):
        raise Refusal("damaged_game")
    return PastGame(game, deal.rules, players, deal.secret, deal.entropy, start, page, more)


def _page_of_games(db: Connection, before: int | None) -> Games:
    page = list(islice(finished_games(db, before), limits.GAMES_A_PAGE + 1))
    rows = tuple(map(row_of_game, page[: limits.GAMES_A_PAGE]))
    return Games(rows, more=len(page) > len(rows))


def row_of_game(finished: FinishedGame) -> GameRow:
    return GameRow(
        game=finished.game,
        ended=finished.ended,
        preset=finished.outcome.preset,
        players=tuple(player.name for player in finished.seats),
        winner=", ".join(player.name for player in finished.players if player.won),
        hands=len(finished.outcome.sheet),
        pot=finished.outcome.pot,
        coached=finished.outcome.coached,
        written=finished.outcome.written,
        unconfirmed=tuple(player.name for player in finished.seats if not player.confirmed),
    )
