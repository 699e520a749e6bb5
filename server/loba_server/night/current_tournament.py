"""The latest tournament, with its clock. Each change is stored before it is adopted."""

import math

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_server.night.tournament import TournamentRecord, saving, stored_tournaments
from loba_server.storage.disk import Disk
from loba_server.storage.journal import Statement

_RETURN_SECONDS = 10  # after a restart, nothing falls due before the players can be back


class CurrentTournament:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.last_number: int = (
            disk.db.execute("SELECT max(id) FROM tournaments").fetchone()[0] or 0
        )
        self.record = next(stored_tournaments(disk.db, self.last_number), None)
        self.due = math.inf  # when the stage's time is up
        if self.record and self.record.seconds is not None:
            self.due = trio.current_time() + max(self.record.seconds, _RETURN_SECONDS)

    @property
    def running(self) -> TournamentRecord:
        if self.record is None or self.record.stage == "finished":
            raise Refusal("no_tournament")
        return self.record

    @property
    def seconds(self) -> float | None:
        return None if self.due == math.inf else max(0.0, self.due - trio.current_time())

    def save(self, record: TournamentRecord, lasting: float | None = None) -> None:
        """`lasting` sets the clock anew."""
        due = self.due if lasting is None else trio.current_time() + lasting
        if (record, due) != (self.record, self.due):
            left = None if due == math.inf else max(0.0, due - trio.current_time())
            record = replace(record, seconds=left)
            self._disk.write(saving(record))
            self.record, self.last_number, self.due = record, record.number, due

    def rows_for_rename(self, old: str, new: str) -> list[Statement]:
        return [saving(self.record.renamed(old, new))] if self.record else []

    def rename(self, old: str, new: str) -> None:
        self.record = self.record and self.record.renamed(old, new)

    def save_clock(self) -> None:
        """So that a restart goes on from about here."""
        if self.record and self.record.seconds != self.seconds:
            record = replace(self.record, seconds=self.seconds)
            self._disk.write(saving(record), promise=False, for_readers=False)
            self.record = record
