"""All of a club in one zip file: its database, and the small files beside that."""

import os
import shutil
import sqlite3
import ssl
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.hosting import BackupFile, BackupReport, RestoreOutcome
from loba_server.config import CLUB_FILE, CODE_FILE, KEY_FILE, HostError
from loba_server.hosting.club_file import read_club, write_club
from loba_server.storage import old_journal
from loba_server.storage.files import sync_folder, write_whole, writing_whole
from loba_server.storage.opening import APPLICATION_ID, FILE_NAME, holding, open_for_reading
from loba_server.storage.schema import MIGRATIONS

SUFFIX = ".loba"  # Safari would unpack a `.zip`
KEPT = "backups"  # in the data folder
_BESIDE = (KEY_FILE, CODE_FILE, CLUB_FILE)


def back_up(folder: Path, out: Path) -> BackupReport:
    """Its server may be running. Only an earlier backup is ever written over."""
    try:
        with open_for_reading(folder) as db, TemporaryDirectory(dir=folder) as scratch:
            if out.exists() and not _is_a_backup(out):
                raise HostError(f"{out} is there already, and is no backup. Choose another name.")
            with closing(sqlite3.connect(copied := Path(scratch, FILE_NAME))) as copy:
                db.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            people, games = _checked(copied)
            _pack(out, [copied, *filter(Path.exists, map(folder.joinpath, _BESIDE))])
    except Refusal:
        raise HostError(f"{folder / FILE_NAME} is damaged, so no backup was made.") from None
    return BackupReport(BackupFile(str(out), int(time.time())), people, games)


def check(file: Path, folder: Path) -> BackupReport:
    with _unpacked(file, folder) as (_, report):
        return report


def restore(file: Path, folder: Path) -> tuple[BackupReport, Path | None]:
    """Also gives where the data that was there has been put."""
    with holding(folder), _unpacked(file, folder) as (new, report):
        with suppress(HostError):  # a door that is locked stays so
            if (now := read_club(folder).password) and not (club := read_club(new)).password:
                write_club(new, replace(club, password=now))
        return report, _exchange(folder, _BESIDE, new.iterdir())


def recover(folder: Path) -> RestoreOutcome:
    """From damage, for a host who has no terminal: by the newest backup that is sound."""
    kept = (folder / KEPT).glob(f"*{SUFFIX}")
    for file in sorted(kept, key=os.path.getmtime, reverse=True):
        with suppress(Refusal):
            restore(file, folder)
            return "recovered"
    with holding(folder):
        _exchange(folder, (), ())
    return "emptied"


def _exchange(folder: Path, beside: Iterable[str], new: Iterable[Path]) -> Path | None:
    """Puts the database and those files aside, and the new ones in their place, or does neither."""
    names = f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", FILE_NAME, *beside
    old = [*filter(Path.exists, map(folder.joinpath, names)), *old_journal.files(folder)]
    stamp = time.strftime("before-restore-%Y%m%d-%H%M%S-")
    aside = Path(mkdtemp(prefix=stamp, dir=folder)) if old else None
    moves = [(path, aside or folder) for path in old]
    moves += ((path, folder) for path in sorted(new, key=lambda each: each.name == FILE_NAME))
    with ExitStack() as undo:
        for path, to in moves:
            undo.callback(path.rename(to / path.name).rename, path)
        undo.pop_all()
    sync_folder(folder)
    return aside


def _pack(out: Path, paths: list[Path]) -> None:
    try:
        with (
            writing_whole(out) as file,
            ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped,
        ):
            for path in paths:
                zipped.write(path, path.name)
    except OSError as error:
        raise HostError(f"Cannot write {out}: {error.strerror}.") from None


def _is_a_backup(file: Path) -> bool:
    try:
        with ZipFile(file) as zipped:
            return FILE_NAME in zipped.namelist()
    except (OSError, BadZipFile):
        return False


@contextmanager
def _unpacked(file: Path, folder: Path) -> Iterator[tuple[Path, BackupReport]]:
    """Refuses all but a sound backup that this release can open."""
    if not os.path.isfile(file):
        raise Refusal("no_backup")
    with TemporaryDirectory(dir=folder) as scratch:
        try:
            with ZipFile(file) as zipped:
                info = zipped.getinfo(FILE_NAME)
                beside = [each for each in zipped.infolist() if each.filename in _BESIDE]
                if any(each.file_size > 2**16 for each in beside):
                    raise Refusal("bad_backup")
                if info.file_size > shutil.disk_usage(folder).free:
                    raise Refusal("backup_too_large")
                for each in beside:
                    write_whole(Path(scratch, each.filename), zipped.read(each))
                with zipped.open(info) as source, writing_whole(Path(scratch, FILE_NAME)) as db:
                    shutil.copyfileobj(source, db)
            if (key := Path(scratch, KEY_FILE)).exists():
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(key, password="")
        except (BadZipFile, KeyError, EOFError, RuntimeError, ValueError, zlib.error, ssl.SSLError):
            raise Refusal("bad_backup") from None
        made = BackupFile(str(file), max(0, int(time.mktime((*info.date_time, 0, 0, -1)))))
        yield Path(scratch), BackupReport(made, *_checked(Path(scratch, FILE_NAME)))


def _checked(path: Path) -> tuple[int, int]:
    """How many people and finished games it has."""
    try:
        with closing(sqlite3.connect(path)) as db:

            def one(query: str) -> int:
                return int(db.execute(query).fetchone()[0])

            if one("PRAGMA application_id") != APPLICATION_ID:
                raise Refusal("bad_backup")
            if one("PRAGMA user_version") > len(MIGRATIONS):
                raise Refusal("newer_backup")
            if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise Refusal("bad_backup")
            return one("SELECT count(*) FROM people"), one("SELECT count(*) FROM results")
    except sqlite3.DatabaseError:
        raise Refusal("bad_backup") from None
