"""Answer for ratings and players' pages. A server that nobody asks pays nothing for them."""

from collections.abc import Callable
from importlib import import_module
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.club import GetPlayer, GetRatings, Ratings, Title
from loba_protocol.text import checked_name
from loba_server import limits
from loba_server.club.results import FinishedGame, finished_games
from loba_server.people.directory import People
from loba_server.people.person import Person
from loba_server.people.user import User
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database

if TYPE_CHECKING:
    from loba_server.club.ladder import Ladder

# A connection hears nothing while its request is answered, so a long count takes several.
_PATIENCE_SECONDS = 5
_GAMES_AT_A_GO = 50


class _Bookmark(NamedTuple):
    games: int = 0
    last: tuple[int, int, int] = (0, 0, 0)  # the evening, end and number of a game


class RatingPages:
    def __init__(
        self,
        db: Database,
        people: People,
        titles: Callable[[Connection, int | None], tuple[Title, ...]],
    ) -> None:
        """`titles` reads a person's latest places in tournaments, or else the latest champions."""
        self.routes: Routes = {
            GetRatings: Route(self._ratings, heavy=True),
            GetPlayer: Route(self._page, heavy=True),
        }
        self._db, self._people, self._titles = db, people, titles
        self._lock = trio.Lock()
        self._ladder: Ladder | None = None
        self._reached = _Bookmark()

    def forget(self) -> None:
        """Stored games have changed, so they are counted anew when next asked for."""
        self._ladder = None

    async def _ratings(self, user: User, _: GetRatings) -> None:
        ratings = (await self.up_to_date()).ratings()[: limits.STANDINGS_ROWS]
        user.send(Ratings(tuple(ratings), await self._db.read(self._titles, None)))

    async def _page(self, user: User, request: GetPlayer) -> None:
        name = checked_name(request.name)
        person = self._people.find(name) or Person(0, name)
        page = (await self.up_to_date()).page(person.id, person.name)
        user.send(replace(page, tournaments=await self._db.read(self._titles, person.id)))

    async def up_to_date(self) -> "Ladder":
        give_up_at = trio.current_time() + _PATIENCE_SECONDS
        while trio.current_time() < give_up_at:
            async with self._lock:
                if ladder := await self._count_some():
                    return ladder
        raise Refusal("still_counting")

    async def _count_some(self) -> "Ladder | None":
        """The ladder, once there is nothing left to count."""
        if (ladder := self._ladder) is None:
            # In a thread, since loading openskill would hold up every table.
            module = await self._db.read(lambda _: import_module("loba_server.club.ladder"))
            ladder = self._ladder = module.Ladder()
            self._reached = _Bookmark()
        before = self._reached
        games, self._reached = await self._db.read(_games_after, before)
        for finished in games:
            ladder.count(finished)
            await trio.lowlevel.cancel_shielded_checkpoint()
        if self._reached.games < before.games:
            self.forget()
        return self._ladder if self._reached == before else None


def _games_after(db: Connection, mark: _Bookmark) -> tuple[list[FinishedGame], _Bookmark]:
    """The mark goes back to the start if a game has turned up behind it: clocks can be wrong."""
    rows = db.execute(
        """SELECT evening, ended, game FROM results WHERE (evening, ended, game) > (?, ?, ?)
        ORDER BY evening, ended, game LIMIT ?""",
        (*mark.last, _GAMES_AT_A_GO),
    ).fetchall()
    if rows:
        games = [each for *_, game in rows for each in finished_games(db, game + 1, first=game)]
        return games, _Bookmark(mark.games + len(rows), rows[-1])
    (stored,) = db.execute("SELECT count(*) FROM results").fetchone()
    return [], mark if stored == mark.games else _Bookmark()


def rate_all(db: Connection, ladder: "Ladder") -> None:
    mark = _Bookmark()
    while (found := _games_after(db, mark))[1].games > mark.games:
        games, mark = found
        for finished in games:
            ladder.count(finished)
