"""Open the SQLite file: lock its folder, check it, and bring it up to today's schema."""

import logging
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import trio

from loba_server.config import HostError
from loba_server.storage import old_journal
from loba_server.storage.database import Database
from loba_server.storage.errors import damaged, explained
from loba_server.storage.schema import MIGRATIONS

log = logging.getLogger(__name__)

FILE_NAME = "loba.db"
APPLICATION_ID = int.from_bytes(b"LOBA")
# Checking reads the whole file, so a larger one is checked while the server runs.
CHECK_FIRST_UP_TO_BYTES = 8 * 1024 * 1024
_LOCK_SECONDS = 0.5
_SETTINGS = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA wal_autocheckpoint = 500;
PRAGMA journal_size_limit = 4194304;
PRAGMA cache_size = -512;
"""


class FolderInUseError(HostError):
    pass


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps any other server out of it."""
    with ExitStack() as stack:
        with explained(folder / FILE_NAME):
            # Private, because whoever reads a running game's secret knows every card.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _take_lock(stack.enter_context(_connect(folder / "server.lock", timeout=0)), folder)
        yield


@contextmanager
def open_for_serving(folder: Path) -> Iterator[Database]:
    path = folder / FILE_NAME
    with holding(folder), ExitStack() as stack:
        with explained(path):
            if not path.exists():
                path.touch(mode=0o600)
            writer = stack.enter_context(_connect(path, _LOCK_SECONDS))
            version = _version(writer, path)
            outdated = 0 < version < len(MIGRATIONS)
            if outdated or path.stat().st_size <= CHECK_FIRST_UP_TO_BYTES:
                _check(writer, path)
            writer.executescript(_SETTINGS)
            if outdated:
                _upgrade(writer, version, folder)
            else:
                _migrate(writer, version, {})
            reader = stack.enter_context(_connect(path, _LOCK_SECONDS))
            reader.execute("PRAGMA query_only = ON")
        yield Database(path, writer, reader)


async def check_in_the_background(folder: Path) -> None:
    """Raises `HostError` if a file that was too large to check at the start is damaged."""
    path = folder / FILE_NAME

    def check() -> None:
        with explained(path), _connect(path, timeout=5) as db:
            _check(db, path)

    if path.stat().st_size > CHECK_FIRST_UP_TO_BYTES:
        await trio.to_thread.run_sync(check, abandon_on_cancel=True)


@contextmanager
def open_for_reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent look at all the data, whether its server is running, stopped or killed."""
    path = folder / FILE_NAME
    if not os.path.isfile(path):  # unlike Path.is_file, it never raises
        raise HostError(f"There is no {FILE_NAME} in {folder}. Name the folder with --data.")
    with explained(path), _connect(path, timeout=5) as db, _connect("", timeout=0) as copy:
        # The journal first: what leaves it meanwhile is then found in the database.
        journal = old_journal.read(folder)
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        if (version := _version(db, path)) == len(MIGRATIONS):
            yield db
            return
        # A reader changes nothing, so it brings a temporary copy up to date.
        db.backup(copy)
        db.close()
        _migrate(copy, version, journal)
        yield copy


def _upgrade(db: sqlite3.Connection, version: int, folder: Path) -> None:
    """A copy of the data is put aside first, and stays unless nothing has changed."""
    aside = folder / time.strftime("before-upgrade-%Y%m%d-%H%M%S")
    try:
        aside.mkdir(mode=0o700, exist_ok=True)
        for journal in old_journal.files(folder):
            with journal.open("rb") as source, (aside / journal.name).open("wb") as target:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())
        with _connect(aside / FILE_NAME, timeout=0) as copy:
            db.backup(copy)
        _migrate(db, version, old_journal.read(folder))
    except (OSError, sqlite3.Error):
        shutil.rmtree(aside, ignore_errors=True)
        raise
    for journal in old_journal.files(folder):
        journal.unlink()
    log.info("The data has been upgraded. A copy from before is in %s", aside)


def _migrate(db: sqlite3.Connection, version: int, journal: old_journal.Entries) -> None:
    # One transaction, which also proves that the file can be written.
    with db:
        db.execute("BEGIN IMMEDIATE")
        if version == old_journal.SCHEMA:
            old_journal.carry_out(db, journal)
        for steps in MIGRATIONS[version:]:
            for step in steps:
                if isinstance(step, str):
                    for statement in step.split(";"):  # `executescript` would commit
                        db.execute(statement)
                else:
                    step(db)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _check(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


def _connect(path: Path | str, timeout: float) -> closing[sqlite3.Connection]:
    return closing(
        sqlite3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)
    )


def _take_lock(lock: sqlite3.Connection, folder: Path) -> None:
    # SQLite's own lock works on every system, and is let go however the process ends.
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise FolderInUseError(
            f"Another Loba server is using {folder}. Stop it, or choose a folder with --data."
        ) from None


def _version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not ours and (version or db.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise HostError(f"{path} is some other program's database. Choose a folder with --data.")
    if version > len(MIGRATIONS):
        raise HostError(
            f"{path} was written by a newer Loba (schema {version}; this one knows "
            f"{len(MIGRATIONS)}). Upgrade Loba, or choose another folder with --data."
        )
    return version
