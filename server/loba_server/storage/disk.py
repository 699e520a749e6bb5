"""Write and read without making the event loop wait: all that can be slow is done in a thread.

A change goes to the journal at once. The journal is synced within half a second, and filed in
the database within a few.
"""

import logging
import math
import os
import sqlite3
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import trio

from loba_common.refusal import Refusal
from loba_server.storage import journal
from loba_server.storage.database import FILE_NAME
from loba_server.storage.journal import Journal, Statement

log = logging.getLogger(__name__)

T = TypeVar("T")

SYNC_SECONDS = 0.5
FILE_SECONDS = 5
READ_PATIENCE_SECONDS = 3  # with another program's lock
JOURNAL_BYTES = 32 * 1024 * 1024
WAL_BYTES = 4 * 1024 * 1024
_COMPLAIN_EVERY_SECONDS = 60
_TROUBLE = (OSError, sqlite3.Error)


class Disk:
    """Entries are numbered: `written`, `promised`, `synced` and `filed` say how far it is."""

    def __init__(
        self,
        db: sqlite3.Connection,
        folder: Path,
        in_thread: Callable[..., Awaitable[Any]] = trio.to_thread.run_sync,
    ) -> None:
        self.db = db  # for the start and the stop only, since it waits
        self.promised = self.synced = self.filed = self._readers_need = journal.last_filed(db)
        self._folder = folder
        self._in_thread = in_thread
        self._journal = Journal(folder, self.filed)
        self._db_lock = trio.Lock()
        self._sync_alarm, self._file_alarm = _Alarm(), _Alarm()
        self._after_sync: deque[Callable[[], None]] = deque()
        self._unsafe: BaseException | str = ""  # why nothing more is taken, for now
        self._quiet_until: dict[str, float] = {}

    @property
    def written(self) -> int:
        return self._journal.last

    def write(self, *statements: Statement, promise: bool = True, for_readers: bool = True) -> None:
        """Store all the statements or, refusing with `storage`, none.

        They are carried out later, so check beforehand whatever could make them fail. A `promise`
        is synced at once, and clients hear nothing of it until then. What is `for_readers` is
        seen by every later `read`.
        """
        try:
            if self._unsafe:
                raise OSError(self._unsafe)
            self._journal.append(statements)
        except OSError as error:
            self._complain("Cannot write to the disk: %s. Games wait until that is mended.", error)
            raise Refusal("storage") from None
        if promise:
            self.promise_all()
        if for_readers:
            self._readers_need = self._journal.last
        self._sync_alarm.ring_within(SYNC_SECONDS)
        self._file_alarm.ring_within(FILE_SECONDS)

    def promise_all(self) -> None:
        if self.synced < self._journal.last:
            self.promised = self._journal.last
            self._sync_alarm.ring_within(0)

    async def read(self, query: Callable[..., T], *arguments: object, fresh: bool = True) -> T:
        """What `query(db, *arguments)` gives. It runs in a thread, so it may touch nothing else."""
        needed, give_up_at = self._readers_need, trio.current_time() + READ_PATIENCE_SECONDS
        while fresh and self.filed < needed:
            async with self._db_lock:
                if self.filed >= needed or await self._file():
                    break
            if trio.current_time() >= give_up_at:
                raise Refusal("storage")
            await trio.sleep(SYNC_SECONDS)
        async with self._db_lock:
            try:
                answer: T = await self._in_thread(self._query, query, arguments)
            except sqlite3.Error as error:
                self._complain("Cannot read the database: %s", error)
                raise Refusal("storage") from None
        return answer

    def after_sync(self, callback: Callable[[], None]) -> None:
        self._after_sync.append(callback)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_synced)
            nursery.start_soon(self._keep_filed)

    def file_now(self) -> None:
        """Waits for the disk, so it is for the stop."""
        self.filed = journal.file_away(self.db, self._folder)

    def close(self, *, tidily: bool = True) -> None:
        """Leave everything in the database if it can be done, and else in the journal."""
        self._journal.close()
        if not tidily:
            return
        try:
            self.file_now()
        except _TROUBLE as error:
            log.warning("Cannot use the database: %s. The journal keeps the rest.", error)
        with suppress(OSError):
            if self.filed < self._journal.last:
                journal.sync(list(self._journal.sizes))
            else:
                for path in self._journal.sizes:
                    path.unlink()

    async def _keep_synced(self) -> None:
        while True:
            await self._sync_alarm.wait()
            last, sizes = self._journal.last, self._journal.sizes
            try:
                await self._in_thread(journal.sync, [path for path in sizes if sizes[path]])
            except OSError as error:
                # A second sync could succeed with the data lost. Only the database can vouch now.
                while self.filed < last:
                    self._unsafe = error
                    async with self._db_lock:
                        filed = await self._file()
                    await trio.sleep(0 if filed else SYNC_SECONDS)
            self.synced = last
            for _ in range(len(self._after_sync)):
                self._after_sync.popleft()()

    async def _keep_filed(self) -> None:
        while True:
            await self._file_alarm.wait()
            async with self._db_lock:
                # Behind a reader the WAL can only grow, and far faster than the journal does.
                tidy = await self._in_thread(self._trim_wal)
                if self._waiting_bytes() > (0 if tidy else JOURNAL_BYTES // 2):
                    await self._file()
                    tidy = False
            if not tidy:
                self._file_alarm.ring_within(FILE_SECONDS)

    async def _file(self) -> bool:
        last, left = self._journal.last, self._journal.turn_over()
        try:
            self.filed = await self._in_thread(self._file_and_empty, left, last)
        except _TROUBLE as error:
            self._complain("Cannot use the database: %s. The journal keeps the games.", error)
            if self._waiting_bytes() > JOURNAL_BYTES:
                self._unsafe = f"the journal is full, and the database says: {error}"
            return False
        self._journal.sizes[left], self._unsafe = 0, ""
        return True

    def _waiting_bytes(self) -> int:
        return sum(self._journal.sizes.values())

    def _complain(self, text: str, error: Exception) -> None:
        if trio.current_time() >= self._quiet_until.get(text, -math.inf):
            self._quiet_until[text] = trio.current_time() + _COMPLAIN_EVERY_SECONDS
            log.error(text, getattr(error, "strerror", None) or error)

    # The rest runs in a thread.

    def _file_and_empty(self, path: Path, last: int) -> int:
        if (filed := journal.file_away(self.db, self._folder)) < last:
            raise OSError(f"change {filed + 1} is missing from the journal")
        os.truncate(path, 0)
        return filed

    def _trim_wal(self) -> bool:
        """Whether it is small now."""
        with suppress(*_TROUBLE):
            if (self._folder / f"{FILE_NAME}-wal").stat().st_size > WAL_BYTES:
                return not self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        return True

    def _query(self, query: Callable[..., T], arguments: tuple[object, ...]) -> T:
        with self.db:
            self.db.execute("BEGIN")
            return query(self.db, *arguments)


class _Alarm:
    """Costs nothing while it is not set."""

    def __init__(self) -> None:
        self._scope, self._seconds = trio.CancelScope(), math.inf

    def ring_within(self, seconds: float) -> None:
        if seconds < self._seconds:
            self._seconds = seconds
            self._scope.deadline = min(self._scope.deadline, trio.current_time() + seconds)

    async def wait(self) -> None:
        with self._scope:
            await trio.sleep_forever()
        self._scope, self._seconds = trio.CancelScope(), math.inf
