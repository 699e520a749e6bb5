"""What ratings cost on a real server with many stored games.

python -m tests.tools.benchmark.season_figures
"""

import random
import tempfile
import time
from pathlib import Path

import psutil
import trio

from loba_server.club.results import store
from loba_server.storage.opening import open_for_serving
from tests.support.real_server import RealServer
from tests.support.tournament import finished
from tests.support.wire import guest

GAMES, PLAYERS = 10_000, 60


def fill(data):
    rng, people = random.Random(1), range(1, PLAYERS + 1)
    with open_for_serving(data) as database, database._writer as db:
        db.execute("BEGIN")
        db.executemany("INSERT INTO people VALUES (?, ?)", [(n, f"Player {n}") for n in people])
        for number in range(1, GAMES + 1):
            store(db, finished({who: rng.randrange(100) for who in rng.sample(people, 4)}, number))


async def measure(server):
    process = psutil.Process(server.process.pid)
    asker, other = await guest(server.port, "Ana"), await guest(server.port, "Beto")
    waits = []

    async def ping():
        while True:
            began = time.perf_counter()
            await other.do("ping")
            waits.append(time.perf_counter() - began)
            await trio.sleep(0.02)

    for label in ("first request", "second request"):
        cpu, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
        async with trio.open_nursery() as nursery:
            nursery.start_soon(ping)
            while (await asker.ask("get_ratings")).get("reason") == "still_counting":
                pass
            nursery.cancel_scope.cancel()
        cpu, memory = sum(process.cpu_times()[:2]) - cpu, process.memory_info().rss - memory
        print(f"{label}: {cpu:.2f} s of CPU, {memory / 2**20:+.1f} MiB")
    waits.sort()
    middle, worst = waits[len(waits) // 2] * 1000, waits[-1] * 1000
    print(f"another player's ping meanwhile: {middle:.1f} ms, at worst {worst:.0f} ms")


def main():
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder, "full"))
        for name in ("empty", "full"):
            with RealServer(Path(folder, name)) as server:
                process = psutil.Process(server.process.pid)
                cpu, memory = sum(process.cpu_times()[:2]), process.memory_info().rss / 2**20
                print(f"start, {name}: {cpu:.2f} s of CPU, {memory:.1f} MiB")
                if name == "full":
                    trio.run(measure, server)


if __name__ == "__main__":
    main()
