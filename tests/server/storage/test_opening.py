"""Opening the data folder: old databases, migrations, and what must be left alone."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from loba_server.config import HostError
from loba_server.storage import opening
from loba_server.storage.opening import FILE_NAME, MIGRATIONS, open_for_reading, open_for_serving
from tests.support.club import open_club, play
from tests.support.real_server import RealServer

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copyfile(FIXTURES / "schema-1.db", tmp_path / FILE_NAME))


def run_sql(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


def complaint(opener, folder):
    with pytest.raises(HostError) as raised, opener(folder):
        pass
    return str(raised.value)


def holds(now, then):
    """Whether all that was said then is said now. Later versions may add fields."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


async def check_the_night(club, shown):
    organizer = await club.enter("Zulema")
    club.user("Zulema").organizer = True
    club.server.online.organizers.add(club.user("Zulema"))
    assert holds(await organizer.fetch("oversee"), shown["organizer"])
    standings = await organizer.fetch("get_standings")
    assert holds(standings["debts"] + standings["earlier_debts"], shown["debts"])
    (kept,) = (number for number, table in club.tables.items() if table.setup.kept)
    ursula = await club.claimant("Úrsula")
    await organizer.do("answer_claim", name=ursula.name, accept=True)
    await ursula.do("join", table=kept)
    assert holds(ursula.state, shown["kept"])


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_database_of_every_released_schema_opens_whole(tmp_path, clock, version):
    shutil.copyfile(FIXTURES / f"schema-{version}.db", tmp_path / FILE_NAME)
    shown = json.loads((FIXTURES / f"schema-{version}.json").read_text())
    async with open_club(tmp_path) as club:
        peers = [await club.enter("Anyone", token=p["token"]) for p in shown["players"]]
        for peer, then in zip(peers, shown["players"], strict=True):
            assert holds({"token": peer.token, "table": peer.table, "state": peer.state}, then)
        assert holds((await peers[0].fetch("get_standings"))["all_time"], shown["all_time"])
        assert holds((await peers[0].fetch("list_games"))["games"], shown["games"])
        assert holds(await peers[0].fetch("get_game", game=1), shown["record"])
        news = (await club.enter("Zoe")).last("tournament")
        assert holds(news, shown.get("tournament"))
        if version > 1:
            await check_the_night(club, shown)
        await peers[2].do("undo")
        await play(peers[2:4], until=lambda state: "result" in state)


def test_a_migration_runs_once_and_keeps_the_data(stored, monkeypatch):
    moves = run_sql(stored, "SELECT game, number, seat, move FROM moves")
    monkeypatch.setattr(opening, "MIGRATIONS", (*MIGRATIONS, ("ALTER TABLE people ADD age;",)))
    with open_for_reading(stored.parent) as db:
        assert db.execute("SELECT age FROM people").fetchone() == (None,)
    assert run_sql(stored, "PRAGMA user_version") == [(1,)]
    for _ in range(2):
        with open_for_serving(stored.parent) as db:
            assert db.at_rest.execute("SELECT age FROM people").fetchone() == (None,)
    assert run_sql(stored, "PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]
    assert run_sql(stored, "SELECT game, number, seat, move FROM moves") == moves


def test_a_migration_that_fails_changes_nothing(stored, monkeypatch):
    before = stored.read_bytes()
    monkeypatch.setattr(opening, "MIGRATIONS", (*MIGRATIONS, ("DROP TABLE moves; DROP TABLE no;",)))
    assert "no such table" in complaint(open_for_serving, stored.parent)
    assert stored.read_bytes() == before


def scribble(path):
    ((page,),) = run_sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'moves'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


SPOILED = {
    "newer": (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer Loba"),
    "foreign": (lambda path: run_sql(path, "PRAGMA application_id = 7"), "other program's"),
    "not sqlite": (lambda path: path.write_text("shopping list\n" * 100), "is damaged"),
    "cut short": (lambda path: os.truncate(path, 3 * 4096), "is damaged"),
    "scribbled on": (scribble, "is damaged"),
}


@pytest.mark.parametrize("how", SPOILED)
def test_a_database_that_cannot_be_used_is_named_and_left_as_it_is(stored, how):
    spoil, said = SPOILED[how]
    spoil(stored)
    before = stored.read_bytes()
    line = complaint(open_for_serving, stored.parent)
    assert said in line and str(stored) in line
    assert stored.read_bytes() == before


def test_a_folder_serves_one_server_at_a_time(tmp_path):
    with open_for_serving(tmp_path):
        assert "Another Loba server" in complaint(open_for_serving, tmp_path)
    with open_for_serving(tmp_path) as db:
        assert db.at_rest.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_file_is_no_folder(stored):
    assert "must be a writable folder" in complaint(open_for_serving, stored)


def test_reading_creates_nothing(tmp_path):
    assert "There is no loba.db" in complaint(open_for_reading, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_the_secrets_are_private(tmp_path):
    folder = tmp_path / "año nuevo" / "#1?"
    with open_for_serving(folder):
        modes = [path.stat().st_mode & 0o777 for path in (folder, *folder.glob("loba.*"))]
    assert modes == [0o700] + [0o600] * 3


def test_a_large_damaged_database_stops_the_server_with_one_line(tmp_path):
    path = Path(shutil.copyfile(FIXTURES / f"schema-{len(MIGRATIONS)}.db", tmp_path / FILE_NAME))
    run_sql(path, f"INSERT INTO reviews VALUES (1, 0, zeroblob({opening.CHECK_FIRST_UP_TO_BYTES}))")
    run_sql(path, "DELETE FROM tables")
    scribble(path)
    with RealServer(tmp_path) as server:
        assert server.wait() == 1
    assert f"{path} is damaged" in server.output.splitlines()[-1]
    assert "Traceback" not in server.output


def test_an_upgrade_that_fails_leaves_no_copy_behind(stored, monkeypatch):
    monkeypatch.setattr(opening, "MIGRATIONS", (*MIGRATIONS, ("DROP TABLE no",)))
    complaint(open_for_serving, stored.parent)
    assert not list(stored.parent.glob("before-*"))
