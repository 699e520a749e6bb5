"""The files in which every change is written before it is filed in the database.

An entry is a line of JSON, `[number, [[sql, values], ...]]`, and is carried out whole or not at
all. The database holds the number of the last one that it has, so none is carried out twice.
There are two files, so that one can be emptied while the other is written.
"""

import logging
import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import TypeAlias

import msgspec

log = logging.getLogger(__name__)

Statement: TypeAlias = tuple[str, tuple[str | int | float | bool | None, ...]]
Entries: TypeAlias = dict[int, bytes]  # left as lines, which take a fraction of the memory

FILE_NAMES = ("loba.journal-0", "loba.journal-1")
SET_ASIDE_NAME = "set-aside.journal"

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(tuple[int, list[Statement]]).decode
# Faults of the statement itself, which trying again would not mend.
_BAD_STATEMENT = (sqlite3.IntegrityError, sqlite3.ProgrammingError, OverflowError)


def to_json(record: object) -> str:
    return _encode(record).decode()


class Journal:
    """The writing end. `append` hands its bytes to the system, which outlives a killed server."""

    def __init__(self, folder: Path, last: int) -> None:
        self.last = last
        self.sizes = {folder / name: 0 for name in FILE_NAMES}
        self._files = {path: _open(path, "ab") for path in self.sizes}
        self._path, self._other = self.sizes

    def append(self, statements: Sequence[Statement]) -> None:
        # The line break comes first, so that an entry that was cut short spoils no other.
        line = b"\n" + _encode((self.last + 1, statements))
        file = self._files[self._path]
        written = file.write(line)
        while written < len(line):  # the next try raises the reason
            written += file.write(line[written:])
        self.sizes[self._path] += written
        self.last += 1

    def turn_over(self) -> Path:
        """Write to the other file from now on. Gives the one that was left."""
        self._path, self._other = self._other, self._path
        return self._other

    def close(self) -> None:
        for file in self._files.values():
            file.close()


def sync(paths: Sequence[Path]) -> None:
    for path in paths:
        # A handle of its own, or on Windows `append` would wait for this.
        with open(path, "r+b", buffering=0) as file:
            _sync(file.fileno())


def read(folder: Path) -> Entries:
    entries: Entries = {}
    for name in FILE_NAMES:
        with suppress(FileNotFoundError), open(folder / name, "rb") as file:
            for line in file:
                try:
                    number, _ = _decode(line)
                except (ValueError, msgspec.DecodeError):  # cut short by a full disk or a power cut
                    continue
                entries[number] = line.strip()
    return entries


def last_filed(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT max(filed) FROM journal").fetchone()[0] or 0)


def file_away(db: sqlite3.Connection, folder: Path) -> int:
    """Bring the database up to the journal. Gives the number of the last entry that it has."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        _set_aside(folder, carry_out(db, read(folder)))
        return last_filed(db)


def carry_out(db: sqlite3.Connection, entries: Entries) -> Entries:
    """Within a transaction, up to the first that is missing. Gives those that were faulty."""
    number, faulty = last_filed(db), {}
    while line := entries.get(number + 1):
        number, statements = _decode(line)
        if several := len(statements) > 1:
            db.execute("SAVEPOINT entry")
        try:
            for sql, values in statements:
                db.execute(sql, values)
        except (sqlite3.Error, OverflowError) as error:
            code = getattr(error, "sqlite_errorcode", None)
            if not (isinstance(error, _BAD_STATEMENT) or code == sqlite3.SQLITE_ERROR):
                raise
            log.exception("The database cannot take change %d", number)
            faulty[number] = line
            if several:
                db.execute("ROLLBACK TO entry")
        if several:
            db.execute("RELEASE entry")
    db.execute("UPDATE journal SET filed = ?", (number,))
    return faulty


def start_anew(folder: Path, filed: int) -> None:
    """Leave two empty files that will outlive a power cut."""
    _set_aside(folder, {number: each for number, each in read(folder).items() if number > filed})
    for name in FILE_NAMES:
        with _open(folder / name, "wb") as file:
            _sync(file.fileno())
    if sys.platform != "win32":
        for directory in (folder, folder.resolve().parent):
            with suppress(OSError):  # not every file system can
                descriptor = os.open(directory, os.O_RDONLY)
                try:
                    _sync(descriptor)
                finally:
                    os.close(descriptor)


def _set_aside(folder: Path, entries: Entries) -> None:
    if entries:
        path = folder / SET_ASIDE_NAME
        with _open(path, "ab") as file:
            file.write(b"".join(entries[number] + b"\n" for number in sorted(entries)))
            _sync(file.fileno())
        log.warning("Changes that do not fit the database (%d) are kept in %s", len(entries), path)


def _open(path: Path, mode: str) -> FileIO:
    return FileIO(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
