"""The open database. The event loop never waits for it, and nobody hears of a change before it is
committed.

A change is made in memory, queued with `write`, and told through `after_commit`. One thread commits
all that has queued up, so what is written with no `await` in between is one transaction.
"""

import logging
import math
import sqlite3
from collections.abc import Awaitable, Callable
from pathlib import Path
from sqlite3 import Connection
from typing import Any, TypeVar

import msgspec
import trio

from loba_common.refusal import Refusal
from loba_server.alarm import Alarm
from loba_server.storage.errors import damaged

log = logging.getLogger(__name__)

T = TypeVar("T")

STALL_SECONDS = 2  # a commit that takes longer counts as failing, until it is through
RETRY_SECONDS = 1
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_encode = msgspec.json.Encoder().encode


def to_json(document: object) -> str:
    return _encode(document).decode()


class _Transaction:
    def __init__(self) -> None:
        self.steps: list[tuple[Callable[..., object], tuple[object, ...]]] = []
        self.afterwards: list[tuple[Callable[..., object], tuple[object, ...]]] = []


class Database:
    def __init__(
        self,
        path: Path,
        writer: Connection,
        reader: Connection,
        in_thread: Callable[..., Awaitable[Any]] = trio.to_thread.run_sync,
    ) -> None:
        self.at_rest = reader  # it waits for the disk, so it is for the start and the stop only
        self.stalled = False  # the disk is full, locked or hanging: make no change that can wait
        self.folder = path.parent
        self._path, self._writer, self._in_thread = path, writer, in_thread
        self._queued: _Transaction | None = None
        self._newest: _Transaction | None = None  # queued or on its way to the disk
        self._work, self._progress = trio.lowlevel.ParkingLot(), trio.lowlevel.ParkingLot()
        self._reading = trio.Lock()
        self._slow = Alarm()
        self._on_stall: Callable[[bool], None] = lambda _: None

    def write(self, sql: str, *values: object) -> None:
        self.write_with(Connection.execute, sql, values)

    def write_with(self, step: Callable[..., object], *arguments: object) -> None:
        """`step(db, *arguments)` runs in a thread, and again if its transaction fails."""
        if self._queued is None:
            self._queued = self._newest = _Transaction()
            self._work.unpark()
        self._queued.steps.append((step, arguments))

    def after_commit(self, call: Callable[..., object], *arguments: object) -> None:
        """Once all that has been written so far is safe. Calls keep their order."""
        if self._newest:
            self._newest.afterwards.append((call, arguments))
        else:
            call(*arguments)

    async def committed(self) -> bool:
        """Waits for all that has been written so far. False if that has stalled."""
        done: list[bool] = []
        self.after_commit(done.append, True)
        while not (done or self.stalled):
            await self._progress.park()
        return bool(done)

    async def read(self, query: Callable[..., T], *arguments: object) -> T:
        """What `query(db, *arguments)` gives. It runs in a thread, so it may touch nothing else."""
        if not await self.committed():
            raise Refusal("storage")
        async with self._reading:
            try:
                answer: T = await self._in_thread(self._query, query, arguments)
            except sqlite3.Error as error:
                log.error("Cannot read the database: %s", error)
                raise Refusal("storage") from None
        return answer

    def last_id(self, table: str) -> int:
        """The highest that the table has ever had."""
        query = "SELECT max(seq) FROM sqlite_sequence WHERE name = ?"
        return int(self.at_rest.execute(query, (table,)).fetchone()[0] or 0)

    async def run(self, on_stall: Callable[[bool], None]) -> None:
        """A change that can never be stored ends it: a server must not go on from such a one."""
        self._on_stall = on_stall
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._watch_for_a_hang)
            while True:
                if self._queued is None:
                    await self._work.park()
                await self._commit_all_queued()

    async def _commit_all_queued(self) -> None:
        transaction, self._queued = self._queued, None
        assert transaction
        self._slow.set(trio.current_time() + STALL_SECONDS)
        while trouble := await self._in_thread(self._commit, transaction):
            self._set_stalled(trouble)
            await trio.sleep(RETRY_SECONDS)
        self._slow.set(math.inf)
        if self._newest is transaction:
            self._newest = None
        for call, arguments in transaction.afterwards:
            call(*arguments)
        self._progress.unpark_all()
        self._set_stalled(None)

    async def _watch_for_a_hang(self) -> None:
        while True:
            await self._slow.wait()
            self._set_stalled("it does not answer")

    def _set_stalled(self, cause: object) -> None:
        if self.stalled != bool(cause):
            self.stalled = bool(cause)
            if cause:
                log.error("Cannot write to the disk: %s. Games wait for that.", cause)
            else:
                log.info("The disk works again")
            self._progress.unpark_all()
            self._on_stall(self.stalled)

    # The rest runs in a thread.

    def _commit(self, transaction: _Transaction) -> sqlite3.Error | None:
        """Gives what went wrong, if trying again may mend it."""
        try:
            with self._writer as db:
                db.execute("BEGIN IMMEDIATE")
                for step, arguments in transaction.steps:
                    step(db, *arguments)
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in _DAMAGE:
                raise damaged(self._path) from None
            if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
                return error
            raise
        return None

    def _query(self, query: Callable[..., T], arguments: tuple[object, ...]) -> T:
        with self.at_rest as db:
            db.execute("BEGIN")
            return query(db, *arguments)
