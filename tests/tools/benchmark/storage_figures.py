"""What stored games cost the server. Rows as elsewhere."""

import sqlite3
import statistics
import subprocess
import time
from contextlib import closing, suppress

import psutil

from loba_server.storage.opening import FILE_NAME
from tests.support.real_server import COMMAND, environment
from tests.tools.benchmark.load import Load, Tally
from tests.tools.benchmark.processes import loba
from tests.tools.benchmark.server_figures import seated

_COPIES = "WITH RECURSIVE copy(n) AS (SELECT 2 UNION SELECT n + 1 FROM copy WHERE n < ?)"


def finished_games(folder, effort, games=10_000):
    _finish_a_game(folder / "full")
    _copy_the_game(folder / "full", games, "games", "moves", "results", "finishers")
    yield f"server start, {games:,} finished games against none", "ms", *_starts(folder, effort)


def open_games(folder, effort, games=40):
    with loba(folder / "full") as server, closing(Load()) as load:
        (table,) = seated(load, server, 1)
        while table.head.hand_no < min(85, effort**3):
            load.play(server, [table], Tally(), 100, 0)
        # Half way between two snapshots, which is the average.
        load.play(server, [table], Tally(), 50 + (25 - table.head.seq) % 50, 0)
    _copy_the_game(folder / "full", games, "games", "moves", "tables")
    yield f"server start, {games} long open games against none", "ms", *_starts(folder, effort)


def export(folder, effort, games=20_000):
    _finish_a_game(folder / "data")
    few = _peak_memory_of_export(folder)
    _copy_the_game(folder / "data", games, "results", "finishers")
    yield (
        f"memory of the export, {games:,} games against one",
        "MB",
        _peak_memory_of_export(folder),
        few,
    )


def _database(data):
    return closing(sqlite3.connect(data / FILE_NAME, isolation_level=None))


def _finish_a_game(data):
    with loba(data) as server, closing(Load()) as load:
        load.play(server, seated(load, server, 1, {"max_hands": 8}), Tally(), 10**6, 0)
    with _database(data) as db:
        db.execute("DELETE FROM tables")


def _copy_the_game(data, games, *tables):
    with _database(data) as db:
        for table in tables:
            key, *rest = (row[1] for row in db.execute(f"PRAGMA table_info({table})"))
            rest = ("json_set(setup, '$.game', n)" if each == "setup" else each for each in rest)
            source = f"SELECT n, {', '.join(rest)} FROM copy CROSS JOIN {table} WHERE {key} = 1"
            db.execute(f"{_COPIES} INSERT INTO {table} {source}", (games,))


def _starts(folder, effort):
    seconds = {"full": [], "empty": []}
    for _ in range(2 * effort + 1):
        for name, taken in seconds.items():
            began = time.perf_counter()
            with loba(folder / name):
                taken.append(time.perf_counter() - began)
    with _database(folder / "full") as db:
        assert not db.execute("SELECT * FROM tables WHERE set_aside").fetchall()
    return [statistics.median(taken) * 1e3 for taken in seconds.values()]


def _peak_memory_of_export(folder):
    command = [*COMMAND, "export", "--data", folder / "data", "--out", folder / "out"]
    with psutil.Popen(command, env=environment(), stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
    assert process.returncode == 0
    return peak / 1e6
