"""What each page of the club's book costs on a real server, after years of games.

python -m tests.tools.benchmark.book_figures
"""

import random
import tempfile
import time
from pathlib import Path

import psutil
import trio
from msgspec.structs import replace

from loba_server.club.results import store
from loba_server.storage.opening import open_for_serving
from tests.support.real_server import RealServer
from tests.support.tournament import finished
from tests.support.wire import guest

GAMES, PEOPLE, A_NIGHT, FIRST_SEASON, REPEATS = 20_000, 600, 40, 18_000, 5
PARTS = ("players", "games", "debts", "bots")
PAGES = [
    ("get_club", {"part": "ratings"}),
    *(("get_club", {"kind": kind, "part": part}) for kind in ("night", "all") for part in PARTS),
    *(("get_club", {"kind": "season", "number": 1, "part": part}) for part in PARTS),
    *(("get_club", {"kind": kind, "part": "periods"}) for kind in ("night", "season")),
    ("get_club", {"kind": "all", "part": "games", "start": GAMES - 25}),
    ("get_club", {"kind": "all", "part": "debts", "start": GAMES}),
    ("get_club", {"kind": "all", "most": 1000}),
    ("get_club", {"kind": "season", "number": 1, "most": 1000}),
    ("get_result", {"game": 1}),
    ("get_player", {"name": "Player 1"}),
    ("get_standings", {}),
]


def fill(data):
    """A night a week up to now. Every game has a stake, and a third of the debts are unpaid."""
    rng, people, now = random.Random(1), range(1, PEOPLE + 1), int(time.time())
    with open_for_serving(data) as database, database._writer as db:
        db.execute("BEGIN")
        names = [(n, f"Player {n}") for n in people]
        db.executemany("INSERT INTO people (id, name) VALUES (?, ?)", names)
        db.execute("INSERT OR REPLACE INTO seasons VALUES (1, '', 1), (2, '', 0)")
        for n in range(GAMES):
            totals = dict(zip(rng.sample(people, 4), rng.sample(range(100), 4), strict=True))
            night, season = n // A_NIGHT + 1, n // FIRST_SEASON + 1
            ended = now - (GAMES // A_NIGHT - night) * 7 * 86400
            game = finished(totals, n + 1, stake=10)
            store(db, replace(game, ended=ended, evening=night, season=season))
            winner, *losers = sorted(totals, key=totals.get)
            for payer, paid in zip(losers, (0, ended, ended), strict=True):
                row = night, payer, winner, 10, ended, paid, n + 1
                db.execute("INSERT INTO debts VALUES (?, ?, ?, ?, ?, ?, ?)", row)


async def measure(server):
    process = psutil.Process(server.process.pid)
    asker, other = await guest(server.port, "Ana"), await guest(server.port, "Beto")

    async def cost(kind, fields, times):
        """The server's CPU for one, and the longest that another player's ping took meanwhile."""
        waits, cpu = [], sum(process.cpu_times()[:2])

        async def ask():
            for _ in range(times):
                while (answer := await asker.ask(kind, **fields)).get("reason") == "still_counting":
                    pass
                assert answer["type"] == "ok", answer
            asked.set()

        async with trio.open_nursery() as nursery:
            asked = trio.Event()
            nursery.start_soon(ask)
            while not asked.is_set():
                began = time.perf_counter()
                await other.do("ping")
                waits.append(time.perf_counter() - began)
                await trio.sleep(0.01)
        return 1000 * (sum(process.cpu_times()[:2]) - cpu) / times, 1000 * max(waits)

    print("first, CPU and ping   warm, CPU and ping, in ms")
    for kind, fields in PAGES:
        figures = *await cost(kind, fields, 1), *await cost(kind, fields, REPEATS)
        print("".join(f"{each:10.0f}" for each in figures), "", kind, fields, flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        with RealServer(Path(folder)) as server:
            trio.run(measure, server)


if __name__ == "__main__":
    main()
