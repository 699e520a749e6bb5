"""The organizer opens, names and closes seasons. A game belongs to the one that is open, if any."""

from collections.abc import Callable

from loba_common.refusal import Refusal
from loba_protocol.book import SEASON_NAME_CHARS, RunSeason
from loba_protocol.text import clean
from loba_server.people.user import User
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database


class Seasons:
    def __init__(self, db: Database, log_act: Callable[[User, str, str], None]) -> None:
        self.routes: Routes = {RunSeason: Route(self._run, heavy=True, for_organizer=True)}
        self._db, self._log_act = db, log_act
        query = "SELECT id, name, closed FROM seasons ORDER BY id DESC"
        self._latest, self._name, self._closed = db.at_rest.execute(query).fetchone()

    def open_one(self) -> int:
        """0 between two seasons."""
        return 0 if self._closed else int(self._latest)

    def _run(self, user: User, request: RunSeason) -> None:
        name = " ".join(clean(request.name).split())
        if request.step != "close" and not 0 < len(name) <= SEASON_NAME_CHARS:
            raise Refusal("season_name", most=SEASON_NAME_CHARS)
        if request.step == "open" and not self._closed:
            raise Refusal("season_open")
        if request.step == "close" and self._closed:
            raise Refusal("season_closed")
        self._latest += request.step == "open"
        self._name = self._name if request.step == "close" else name
        self._closed = self._closed if request.step == "name" else request.step == "close"
        row = self._latest, self._name, self._closed
        self._db.write("INSERT OR REPLACE INTO seasons VALUES (?, ?, ?)", *row)
        self._log_act(user, f"season_{request.step}", self._name or str(self._latest))
