"""What pages cost the gateway, which runs in a process of its own."""

import asyncio
import subprocess
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
import msgspec
import psutil

from loba_protocol.book import GetClub
from loba_protocol.lobby import Chat
from tests.support import book_samples
from tests.support.real_server import RealServer
from tests.support.scenes import FIFTEEN_MELDS, LONG_NAMES, full_table
from tests.support.stage import table_for
from tests.support.web_socket import open_page
from tests.support.web_stage import open_web_stage

KEPT = {"identity": {"name": "Ana", "token": "token"}}
READERS, CROWD, A_SECOND = 30, 600, 50


@asynccontextmanager
async def apart():
    """A stage, a session of HTTP with it, and the clock of its gateway's CPU in ms."""
    async with open_web_stage() as stage, aiohttp.ClientSession(f"http://{stage.address}") as http:
        command = [sys.executable, "-m", "loba_client.web"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            child.stdin.write(msgspec.json.encode(stage.config) + b"\n")
            child.stdin.flush()
            stage.gateway_port = int(child.stdout.readline().split()[-1])
            yield stage, http, lambda: 1000 * sum(psutil.Process(child.pid).cpu_times()[:2])


def taps(folder, effort):
    async def measure():
        async with apart() as (stage, http, cpu):
            game = full_table(FIFTEEN_MELDS, "6s 7s 8s 2h 8h Jc 3d 9d Qh joker", phase="play")
            stage.set_table(game, table_for(game, LONG_NAMES))
            page = await open_page(http, KEPT)

            async def cost(*names, rounds=25 * effort):
                before = cpu()
                for name in names * rounds:
                    await page.tap(name)
                    await page.all_is_answered()
                return (cpu() - before) / rounds / len(names)

            await cost("propose:0", "play", "undo", rounds=5)
            return [
                await cost(*each) for each in (("",), ("card:4",), ("propose:0", "play", "undo"))
            ]

    idle, choosing, moving = asyncio.run(measure())
    yield "gateway CPU, a tap on a card at the fullest table", "ms", choosing, idle
    yield "the same, for choosing, playing and undoing a meld", "ms", moving, idle


def readers(folder, effort):
    async def measure():
        async with apart() as (stage, http, cpu):
            stage.answers[GetClub] = book_samples.leaders(LONG_NAMES)
            pages, costs = [await open_page(http, KEPT) for _ in range(READERS)], []
            for reading in (False, True):
                for page in pages if reading else ():
                    await page.tap("standings")
                    await page.shows("Apertura")
                before = cpu()
                for n in range(3 * effort):
                    stage.say(Chat("Beto", said := f"line {reading} {n}.", n))
                    await asyncio.gather(*(page.shows(said) for page in pages))
                costs.append((cpu() - before) / (3 * effort))
            return costs[::-1]

    what = f"gateway CPU, a line of chat to {READERS} pages on the Club page"
    yield what, "ms", *asyncio.run(measure())


def arrivals(folder, effort):
    async def visit(http, number, waits):
        await asyncio.sleep(number / A_SECOND)
        began = time.monotonic()
        page = await open_page(http, {"identity": {"name": f"Guest {number}"}})
        await page.until(lambda: page.flags["scene"] == "lobby")
        waits.append(time.monotonic() - began)
        async for _ in page.socket:  # as a browser would, which also answers pings
            pass

    async def measure(address, count):
        async with AsyncExitStack() as stack:
            sessions, waits = [], []
            for n in range(10):  # no one address may have so many pages
                from_there = aiohttp.TCPConnector(limit=0, local_addr=(f"127.0.0.{n + 1}", 0))
                http = aiohttp.ClientSession(f"http://{address}", connector=from_there)
                sessions.append(await stack.enter_async_context(http))
            await sessions[0].get("/")  # which starts the gateway
            visits = [asyncio.create_task(visit(sessions[n % 10], n, waits)) for n in range(count)]
            await asyncio.sleep(count / A_SECOND + 5)
            inside = len(waits) - sum(each.done() for each in visits)
            for each in visits:
                each.cancel()
            await asyncio.gather(*visits, return_exceptions=True)
            return inside, max(waits)

    count = CROWD * effort // 6
    with RealServer(folder) as server:
        inside, longest = asyncio.run(measure(server.address, count))
    yield f"pages that get in, of those that come at {A_SECOND} a second", "", inside, count
    yield "the longest wait among them", "ms", 1000 * longest, None
