"""The client on a pseudo-terminal, beside a bare prompt-toolkit program."""

import asyncio
import statistics
import sys
import time
from pathlib import Path

from loba_protocol.limits import PING_SECONDS
from tests.support.pty_client import PtyClient
from tests.tools.benchmark.processes import Metered, loba

BARE = (sys.executable, Path(__file__).with_name("bare_app.py"))
FULL_TABLE = (sys.executable, "-m", "tests.tools.benchmark.full_table")


class Stopwatch(PtyClient):
    """Notes when output comes, and spends no time on drawing it."""

    def write(self, output):
        self.raw += output
        self.heard_at = time.perf_counter()
        self._changed.set()

    async def seconds_until(self, text, since):
        await self.until(lambda: text in self.raw)
        return self.heard_at - since


def _client(folder, *flags, **options):
    return Stopwatch(*flags, XDG_CONFIG_HOME=str(folder), XDG_DATA_HOME=str(folder), **options)


def _milliseconds(*samples):
    return (statistics.median(each) * 1e3 for each in samples)


def start_up(folder, effort):
    first_screen, lobby, bare = [], [], []

    async def measure(address):
        for _ in range(2 * effort**2):
            began = time.perf_counter()
            async with _client(folder, address, "--name=Ana", "--lang=en") as client:
                first_screen.append(await client.seconds_until("quit", began))
                lobby.append(await client.seconds_until("settings", began))
            began = time.perf_counter()
            async with _client(folder, command=BARE) as program:
                bare.append(await program.seconds_until("ready", began))

    with loba(folder / "server") as server:
        asyncio.run(measure(f"127.0.0.1:{server.port}"))
    yield "client to its first screen", "ms", *_milliseconds(first_screen, bare)
    yield "client to the lobby", "ms", *_milliseconds(lobby, bare)


def key_press(folder, effort):
    async def measure():
        async with (
            _client(folder, command=FULL_TABLE) as ours,
            _client(folder, command=BARE) as bare,
        ):
            samples = {ours: [], bare: []}
            await ours.seconds_until("Tab", 0)
            await bare.seconds_until("ready", 0)
            for press in range(30 * effort):
                for program, seconds in samples.items():
                    began = time.perf_counter()
                    await program.type("1234567890"[press // 2 % 10])
                    await program.until(lambda: program.heard_at > began)  # noqa: B023
                    await asyncio.sleep(0.02)  # for the rest of the frame
                    seconds.append(program.heard_at - began)
            return samples.values()

    yield "key to redrawn screen, fullest table", "ms", *_milliseconds(*asyncio.run(measure()))


def idle(folder, effort):
    """Set beside the heartbeats, of which each should cost one waking at either end of a link."""

    async def measure(server):
        async with _client(folder, f"127.0.0.1:{server.port}", "--name=Ana", "--lang=en") as client:
            await client.seconds_until("settings", 0)
            await asyncio.sleep(1.5 * PING_SECONDS)  # by then the hello has been stored
            ends = {"server": server, "client": Metered(client.process.pid)}
            before = {name: (end.wake_ups(), end.cpu_seconds()) for name, end in ends.items()}
            await asyncio.sleep(PING_SECONDS * effort)
            return [
                (name, end.wake_ups() - before[name][0], end.cpu_seconds() - before[name][1])
                for name, end in ends.items()
            ]

    with loba(folder / "server") as server:
        for name, wake_ups, cpu in asyncio.run(measure(server)):
            yield f"idle {name}, wake-ups against heartbeats", "", wake_ups, effort
            yield f"idle {name}, CPU a heartbeat", "µs", cpu / effort * 1e6, None
