"""A backup after each night, made by itself. The last few are kept."""

import logging
import time
from pathlib import Path
from sqlite3 import Connection

import trio

from loba_common.nights import night_of
from loba_protocol.hosting import BackupFile, BackupReport
from loba_server import limits
from loba_server.config import HostError
from loba_server.hosting.backups import KEPT, SUFFIX, back_up
from loba_server.storage.database import Database
from loba_server.storage.errors import explained

log = logging.getLogger(__name__)

_LOOK_SECONDS = 600


class KeptBackups:
    def __init__(self, db: Database) -> None:
        self._db, self._folder, self._lock = db, db.folder / KEPT, trio.Lock()

    def files(self, kind: str = "*") -> list[BackupFile]:
        """The newest first."""
        found = self._folder.glob(f"{kind}-*{SUFFIX}")
        files = (BackupFile(str(path), int(path.stat().st_mtime)) for path in found)
        return sorted(files, key=lambda file: (file.made, file.path), reverse=True)

    async def make(self, kind: str, when: str) -> BackupReport:
        """Those made by hand never push out a night's."""

        def work() -> BackupReport:
            with explained(self._folder):
                self._folder.mkdir(mode=0o700, exist_ok=True)
                report = back_up(self._db.folder, self._folder / f"{kind}-{when}{SUFFIX}")
                others = [file for file in self.files(kind) if file.path != report.file.path]
                for old in others[limits.BACKUPS_KEPT - 1 :]:
                    Path(old.path).unlink()
                return report

        async with self._lock:
            await self._db.committed()
            return await trio.to_thread.run_sync(work)

    async def run(self) -> None:
        while True:
            await trio.sleep(_LOOK_SECONDS)
            await self.after_the_night(limits.BACKUP_AFTER_SECONDS)

    async def after_the_night(self, quiet_seconds: int = 0) -> None:
        """If a game has ended since that night's was made, and none for so long."""
        if self._db.stalled or not (night := await self._db.read(_last_night)):
            return
        first, last = night
        name = str(night_of(first))
        made = max(
            (file.made for file in self.files("night") if name in file.path[-20:]), default=0
        )
        if made <= last and abs(time.time() - last) >= quiet_seconds:
            try:
                log.info("Backed up to %s", (await self.make("night", name)).file.path)
            except HostError as error:
                log.error("No backup was made. %s", error)


def _last_night(db: Connection) -> tuple[int, int] | None:
    """When its first and last games ended."""
    query = """SELECT min(ended), max(ended) FROM results
    WHERE evening = (SELECT evening FROM results ORDER BY ended DESC, game DESC LIMIT 1)"""
    first, last = db.execute(query).fetchone()
    return None if first is None else (first, last)
