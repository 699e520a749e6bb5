"""`loba-server backup` and `restore`, and the backups that are made by themselves."""

import io
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from loba_server import limits
from loba_server.hosting import backups
from loba_server.hosting.club_file import ClubFile, read_club, write_club
from tests.support.night import organizer
from tests.support.pads import written_game
from tests.support.real_server import COMMAND, RealServer, environment
from tests.support.wire import guest


def run(*arguments):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(), capture_output=True, text=True, check=False)


def contents(folder):
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.name != "server.lock"}


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    with RealServer(folder / "data"):
        assert run("backup", "--data", folder / "data", "--out", folder / "b.loba").returncode == 0
    return folder / "b.loba"


async def test_a_game_goes_on_from_a_backup_that_was_made_in_its_midst(tmp_path):
    old, new, file = tmp_path / "old", tmp_path / "José/new", tmp_path / "club.loba"
    with RealServer(old) as server:
        ana, beto = [await guest(server.port, name) for name in ("Ana", "Beto")]
        await ana.do("create")
        await beto.do("join", table=1)
        await ana.do("start")
        assert "people: 2" in run("backup", "--data", old, "--out", file).stdout
        assert "is running" in run("restore", file, "--data", old).stderr
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    assert run("restore", file, "--data", new).returncode == 0
    for name in ("server.pem", "organizer.code"):
        assert (new / name).read_bytes() == (old / name).read_bytes()
    with RealServer(new) as server:
        back = await guest(server.port, "Ana", token=ana.last("welcome")["token"])
        await back.do("ping")
        assert back.last("state")["hand"] == ana.last("state")["hand"]


def test_what_was_there_is_put_aside_whole_even_if_it_is_damaged(backup, tmp_path):
    was = {"loba.db": b"damaged", "loba.db-wal": b"its log", "club.json": b"{}", "server.pem": b"k"}
    for name, content in was.items():
        (tmp_path / name).write_bytes(content)
    assert run("restore", backup, "--data", tmp_path).returncode == 0
    (aside,) = tmp_path.glob("before-restore-*")
    assert contents(aside) == was
    with RealServer(tmp_path) as server:
        assert "damaged" not in server.output


def with_a_change(backup, name, change):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return out.getvalue()


def newer(database):
    db = sqlite3.connect(":memory:")
    db.deserialize(database)
    db.execute("PRAGMA user_version = 999")
    return db.serialize()


SPOILT = {
    "empty": lambda _: b"",
    "cut short": lambda b: b.read_bytes()[:-200],
    "a flipped byte": lambda b: (
        b.read_bytes()[:99] + bytes([b.read_bytes()[99] ^ 1]) + b.read_bytes()[100:]
    ),
    "a damaged database": lambda b: with_a_change(
        b, "loba.db", lambda d: d[:4096] + b"x" * 4096 + d[8192:]
    ),
    "a damaged key": lambda b: with_a_change(b, "server.pem", lambda key: key[:99]),
    "newer": lambda b: with_a_change(b, "loba.db", newer),
}


@pytest.mark.parametrize("how", SPOILT)
def test_an_unsound_backup_is_refused_and_changes_nothing(backup, tmp_path, how):
    (file := tmp_path / "spoilt.loba").write_bytes(SPOILT[how](backup))
    (data := tmp_path / "data").mkdir()
    (data / "loba.db").write_bytes(b"ours")
    refused = run("restore", file, "--data", data)
    assert ("a newer Loba" if how == "newer" else "is damaged") in refused.stderr
    assert (refused.returncode, contents(data)) == (1, {"loba.db": b"ours"})


def test_only_an_earlier_backup_is_written_over(backup):
    data = backup.with_name("data")
    assert "is no backup" in run("backup", "--data", data, "--out", data / "loba.db").stderr
    assert (data / "loba.db").read_bytes().startswith(b"SQLite")
    assert "Cannot write" in run("backup", "--data", data, "--out", data / "no/such").stderr
    assert run("backup", "--data", data, "--out", backup).returncode == 0


async def test_each_night_gets_one_and_the_last_few_are_kept(club, clock, monkeypatch):
    olga, kept, now = await organizer(club), club.server.desk.backups, time.time() - 100 * 86400
    monkeypatch.setattr(time, "time", lambda: now)
    await kept.after_the_night()
    assert kept.files() == []
    for _ in range(limits.BACKUPS_KEPT + 1):
        now += 7 * 86400
        await written_game(olga, ["Ana", "Beto"], (0, 60))
        before = kept.files()
        await kept.after_the_night(3600)
        assert kept.files() == before
        now += 3600
        await kept.after_the_night(3600)
    names = [Path(file.path).name for file in kept.files()]
    assert len(names) == limits.BACKUPS_KEPT
    assert names == sorted(names, reverse=True)
    newest = Path(kept.files()[0].path).stat()
    await kept.after_the_night()
    assert Path(kept.files()[0].path).stat().st_ino == newest.st_ino


def test_a_restore_that_fails_half_way_is_undone(backup, tmp_path, monkeypatch):
    (tmp_path / "loba.db").write_bytes(b"ours")
    rename = Path.rename

    def held_by_another_program(path, to):
        if path.name == "loba.db" and path.parent.name.startswith("tmp"):
            raise PermissionError
        return rename(path, to)

    monkeypatch.setattr(Path, "rename", held_by_another_program)
    with pytest.raises(PermissionError):
        backups.restore(backup, tmp_path)
    files = {path.name for path in tmp_path.iterdir() if path.is_file()}
    assert (files, (tmp_path / "loba.db").read_bytes()) == ({"loba.db", "server.lock"}, b"ours")


def test_a_backup_with_no_password_does_not_unlock_the_door(backup, tmp_path):
    write_club(tmp_path, ClubFile("Now", "mate"))
    backups.restore(backup, tmp_path)
    assert read_club(tmp_path) == ClubFile("", "mate")


@pytest.mark.parametrize("outcome", ["recovered", "emptied"])
async def test_a_launcher_gets_past_damage_and_says_how(backup, tmp_path, monkeypatch, outcome):
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" -c pass %s')
    (tmp_path / "loba.db").write_bytes(b"damaged" * 999)
    (tmp_path / "backups").mkdir()
    if outcome == "recovered":
        shutil.copy(backup, tmp_path / "backups/night-1.loba")
    (tmp_path / "backups/night-2.loba").write_bytes(b"damaged too")
    with RealServer(tmp_path, "--host-page") as server:
        code = (tmp_path / "organizer.code").read_text()
        host = await guest(server.port, "", screen=True, organizer=code)
        await host.do("get_hosting")
        assert host.last("hosting")["outcome"] == outcome
    (kept,) = tmp_path.glob("before-restore-*/loba.db")
    assert kept.read_bytes() == b"damaged" * 999
