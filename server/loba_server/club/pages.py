"""Answer for the pages of the club's book."""

from collections.abc import Callable, Sequence
from sqlite3 import Connection
from typing import Any, TypeAlias

from msgspec.structs import replace

from loba_common.scorepad import written_of
from loba_protocol.book import Club, GameResult, GetClub, GetResult, Leader, Period, SeatResult
from loba_server.club import periods
from loba_server.club.debts import unpaid_debts
from loba_server.club.past_games import row_of_game
from loba_server.club.places import finishes, place_of
from loba_server.club.ratings import RatingPages
from loba_server.club.results import Results, finished_game
from loba_server.people.user import User
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database

# With a number, that tournament, or else all of them, the latest first.
Tournaments: TypeAlias = Callable[[Connection, int | None], list[tuple[Period, list[Leader]]]]


class ClubPages:
    def __init__(
        self, db: Database, results: Results, ratings: RatingPages, tournaments: Tournaments
    ) -> None:
        self.routes: Routes = {
            GetClub: Route(self._club, heavy=True),
            GetResult: Route(self._result, heavy=True),
        }
        self._db, self._results, self._ratings = db, results, ratings
        self._tournaments = tournaments

    async def _club(self, user: User, request: GetClub) -> None:
        if request.part == "ratings":
            ratings = (await self._ratings.up_to_date()).ratings()
            page = _page(request, Period("all", current=True), "ratings", ratings[request.start :])
        elif request.kind == "tournament":
            page = await self._db.read(self._of_tournaments, request)
        else:
            page = await self._db.read(_of_games, request, self._results.tonight(), user.id)
        user.send(page)

    async def _result(self, user: User, request: GetResult) -> None:
        finished = await self._db.read(finished_game, request.game)
        table, outcome = finishes(finished), finished.outcome
        seats = (
            SeatResult(each.name, place_of(finish, table), each.total, each.chips, each.confirmed)
            for each, finish in zip(finished.seats, table, strict=True)
        )
        written = written_of(outcome.rules, outcome.sheet, [p.reentries for p in finished.seats])
        user.send(GameResult(row_of_game(finished), tuple(seats), written))

    def _of_tournaments(self, db: Connection, request: GetClub) -> Club:
        found = self._tournaments(db, None if request.part == "periods" else request.number)
        period, leaders = found[0] if found else (Period("tournament"), [])
        if request.part == "periods":
            return _page(request, period, "periods", [each for each, _ in found][request.start :])
        return _page(replace(request, part="players"), period, "leaders", leaders[request.start :])


def _of_games(db: Connection, request: GetClub, tonight: int, person: int) -> Club:
    period = periods.period_of(db, request.kind, request.number, tonight)
    rows = request.start, request.most + 1
    match request.part:
        case "periods":
            return _page(
                request, period, "periods", periods.periods(db, period.kind, *rows, tonight)
            )
        case "games":
            games = periods.games_of(db, period, *rows)
            return _page(request, period, "games", list(map(row_of_game, games)))
        case "debts":
            night = period.number if period.kind == "night" else None
            return _page(request, period, "debts", unpaid_debts(db, *rows, night, first=person))
    bots = request.part == "bots"
    return _page(request, period, "leaders", periods.leaders(db, period, *rows, bots=bots))


def _page(request: GetClub, period: Period, field: str, rest: Sequence[object]) -> Club:
    filled: dict[str, Any] = {field: tuple(rest[: request.most])}
    return Club(period, request.part, request.start, len(rest) > request.most, **filled)
