"""Open the SQLite file: lock the folder, take in what the journal holds, and migrate."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from loba_server.config import HostError
from loba_server.storage import journal
from loba_server.storage.schema import MIGRATIONS

FILE_NAME = "loba.db"
APPLICATION_ID = int.from_bytes(b"LOBA")

# Checking reads the whole file. In a larger one, damage is reported when a query meets it.
_CHECK_UP_TO_BYTES = 8 * 1024 * 1024
_FIRST_SCHEMA_WITH_JOURNAL = 2


@contextmanager
def open_for_serving(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILE_NAME
    with ExitStack() as stack:
        with _explained(path):
            # Private, because whoever reads a running game's secret knows every card.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _take_lock(stack.enter_context(_connect(folder / "server.lock", timeout=0)), folder)
            if not path.exists():
                path.touch(mode=0o600)
            db = stack.enter_context(_connect(path, timeout=0.1))
            version = _version(db, path)
            _check_pages(db, path)
            db.execute("PRAGMA journal_mode = WAL")
            # The journal is emptied after a commit, so a commit must outlive a power cut.
            db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            db.execute("PRAGMA wal_autocheckpoint = 500")
            filed = 0
            if version >= _FIRST_SCHEMA_WITH_JOURNAL:
                filed = journal.file_away(db, folder)
            _migrate(db, version)
            journal.start_anew(folder, filed)
        yield db


@contextmanager
def open_for_reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent look at all the data, whether its server is running, stopped or killed."""
    path = folder / FILE_NAME
    if not os.path.isfile(path):  # unlike Path.is_file, it never raises
        raise HostError(f"There is no {FILE_NAME} in {folder}. Name the folder with --data.")
    with _explained(path), _connect(path, timeout=5) as db, _connect("", timeout=0) as copy:
        # The journal first: what leaves it meanwhile is then found in the database.
        entries = journal.read(folder)
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        version = _version(db, path)
        if version == len(MIGRATIONS) and not entries:
            yield db
            return
        # A reader changes nothing, so it brings a temporary copy up to date.
        db.backup(copy)
        db.close()
        if version >= _FIRST_SCHEMA_WITH_JOURNAL:
            copy.execute("BEGIN")
            journal.carry_out(copy, entries)
            copy.commit()
        _migrate(copy, version)
        yield copy


def _migrate(db: sqlite3.Connection, version: int) -> None:
    # One transaction, which also proves that the file can be written.
    with db:
        db.execute("BEGIN IMMEDIATE")
        for step in MIGRATIONS[version:]:
            if isinstance(step, str):
                for statement in step.split(";"):  # `executescript` would commit
                    db.execute(statement)
            else:
                step(db)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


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
        raise HostError(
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


def _check_pages(db: sqlite3.Connection, path: Path) -> None:
    small = path.stat().st_size <= _CHECK_UP_TO_BYTES
    if small and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


def damaged(path: Path) -> HostError:
    return HostError(
        f"{path} is damaged, and was left as it is. Restore a copy, or move it away to start anew."
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise HostError(
            f"Cannot use {path.parent}: {cause}. It must be a writable folder on a disk with "
            "free space; choose another with --data."
        ) from None
    except sqlite3.DatabaseError:
        raise damaged(path) from None
