"""The files in which Loba 1.0 kept its latest changes. The upgrade from schema 2 reads them, once.

An entry is a line of JSON, `[number, [[sql, values], ...]]`. The database holds the number of the
last one that it has.
"""

import json
import logging
import re
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import msgspec

log = logging.getLogger(__name__)

SCHEMA = 2
_Statements: TypeAlias = list[tuple[str, list[str | int | float | bool | None]]]
Entries: TypeAlias = dict[int, _Statements]


def files(folder: Path) -> list[Path]:
    return sorted(folder.glob("loba.journal-[01]"))


def read(folder: Path) -> Entries:
    """A power cut can leave an entry cut short, or zeros and stray bytes after a whole one."""
    entries: Entries = {}
    for path in files(folder):
        for line in re.split(rb"[\n\0]+", path.read_bytes()):
            text = line.decode(errors="surrogateescape")
            with suppress(ValueError, RecursionError, msgspec.ValidationError):
                entry, end = json.JSONDecoder().raw_decode(text)
                text[:end].encode()  # refuses stray bytes within it
                number, statements = msgspec.convert(entry, tuple[int, _Statements])
                entries[number] = statements
    return entries


def carry_out(db: sqlite3.Connection, entries: Entries) -> None:
    """Each whole or not at all, up to the first that is missing."""
    filed = number = db.execute("SELECT max(filed) FROM journal").fetchone()[0] or 0
    left_out = sum(each > filed for each in entries)
    while (number := number + 1) in entries:
        db.execute("SAVEPOINT entry")
        try:
            for sql, values in entries[number]:
                db.execute(sql, values)
            left_out -= 1
        except (sqlite3.Error, OverflowError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
                raise  # the disk's fault, not the entry's
            db.execute("ROLLBACK TO entry")
        db.execute("RELEASE entry")
    if left_out:
        log.warning("Changes in the journal that do not fit the database: %d", left_out)
