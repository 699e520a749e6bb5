"""The latest tournament, with its clock."""

import math

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_server.club.results import FinishedGame
from loba_server.storage.database import Database
from loba_server.tables.changes import Changes
from loba_server.tournaments import store
from loba_server.tournaments.tournament import Tournament

_RETURN_SECONDS = 10  # after a restart, nothing falls due before the players can be back


class CurrentTournament:
    def __init__(self, db: Database, changes: Changes) -> None:
        self._db, self._changes = db, changes
        (last,) = db.at_rest.execute("SELECT max(id) FROM tournaments").fetchone()
        self.last_number: int = last or 0
        self.latest = next(store.stored_tournaments(db.at_rest, self.last_number), None)
        self.due = math.inf  # when the stage's time is up
        if self.latest and self.latest.seconds is not None:
            self.due = trio.current_time() + max(self.latest.seconds, _RETURN_SECONDS)

    @property
    def running(self) -> Tournament:
        if self.latest is None or self.latest.stage == "finished":
            raise Refusal("no_tournament")
        return self.latest

    @property
    def seconds(self) -> float | None:
        return None if self.due == math.inf else max(0.0, self.due - trio.current_time())

    def save(self, tournament: Tournament, lasting: float | None = None) -> None:
        """`lasting` sets the clock anew."""
        due = self.due if lasting is None else trio.current_time() + lasting
        if (tournament, due) != (self.latest, self.due):
            self.latest, self.last_number, self.due = tournament, tournament.number, due
            self.save_clock()
            self._changes.note()

    def save_clock(self) -> None:
        """So that a restart goes on from about here."""
        if self.latest:
            self.latest = replace(self.latest, seconds=self.seconds)
            self._db.write_with(store.save, self.latest)

    def follow_revision(self, game: int, finished: FinishedGame | None) -> None:
        self._db.write_with(store.revise_in_all, game, finished)
        if self.latest:
            self.save(self.latest.revised(game, finished))

    def merge(self, old: int, into: int) -> None:
        self._db.write_with(store.merge_in_all, old, into)
        if self.latest:
            self.save(self.latest.merged(old, into))
