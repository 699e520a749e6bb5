"""How long a table stalls when a crowd comes, or goes, all at once."""

import subprocess
import sys
import time
from contextlib import closing

from loba_protocol import PROTOCOL
from loba_protocol.basics import Ping
from loba_protocol.limits import SILENCE_SECONDS
from loba_protocol.lobby import ListTables
from loba_protocol.people import Hello
from tests.support.real_server import environment
from tests.tools.benchmark.load import Load, Player, Table, Tally
from tests.tools.benchmark.processes import loba

CROWD = 2000
_WINDOW_SECONDS = 7
_PAUSE_SECONDS = 0.02
_AT_A_GO = 100
ARRIVING = 500
_ARRIVE = """
import asyncio, sys
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_protocol.people import Hello, Welcome

async def arrive(number):
    hello = Hello(1, f"{number:b}".replace("0", "a").replace("1", "z"))
    link, answer = await Link.dial(Address("127.0.0.1", int(sys.argv[1])), lambda _: hello)
    assert isinstance(answer, Welcome), answer
    return link

async def main():
    await asyncio.gather(*map(arrive, range(int(sys.argv[2]))))
    sys.stdin.read()

asyncio.run(main())
"""


def arriving(folder, effort):
    """From another process, or their side of each handshake would count as the server's."""
    with loba(folder) as server, closing(Load()) as load:
        (table := Table(server.port)).sit_at_loba(0)
        load.add(table)
        before = _longest_wait(load, server, table)
        command = [sys.executable, "-c", _ARRIVE, str(server.port), str(ARRIVING)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment()) as crowd:
            during = _longest_wait(load, server, table)
        assert crowd.returncode == 0
    what = f"slowest move as {ARRIVING} terminals arrive at once, against before"
    yield what, "ms", during[0] * 1e3, before[0] * 1e3


def leaving(folder, effort):
    for how in ("fall silent", "hang up"):
        with loba(folder / how) as server, closing(Load()) as load:
            (table := Table(server.port)).sit_at_loba(0)
            load.add(table)
            crowd = _gather(server.port, load)
            silent_at = time.perf_counter() + SILENCE_SECONDS
            load.rest(2)
            before = _longest_wait(load, server, table)
            if how == "fall silent":
                load.rest(silent_at - 1 - time.perf_counter())
                during = _longest_wait(load, server, table)
            for player in crowd:
                player.sock.close()
            if how == "hang up":
                during = _longest_wait(load, server, table)
        for index, what in enumerate(("slowest move", "most server CPU during a move")):
            when = f"as {CROWD:,} in the lobby {how}, against before"
            yield f"{what} {when}", "ms", during[index] * 1e3, before[index] * 1e3


def _gather(port, load):
    """They follow the lobby, as real clients do, and have all just pinged."""
    crowd = []
    while len(crowd) < CROWD:
        batch = [Player(port, None) for _ in range(_AT_A_GO)]
        for number, player in enumerate(batch, len(crowd)):
            name = f"{number:b}".replace("0", "a").replace("1", "z")
            player.send(Hello(PROTOCOL, name), id=1)
        _await_answers(batch, crowd, load)
        crowd += batch
    for first in range(0, CROWD, _AT_A_GO):
        for player in (batch := crowd[first : first + _AT_A_GO]):
            player.send(ListTables(follow=True), id=1)
        _await_answers(batch, crowd, load)
    for player in crowd:
        player.send(Ping())
    return crowd


def _await_answers(batch, crowd, load):
    for player in batch:
        player.until("ok")
    for player in crowd:
        if time.perf_counter() - player.spoke_at > SILENCE_SECONDS / 2:
            player.send(Ping())
    load.rest(0.001)


def _longest_wait(load, server, table):
    """And the most CPU that the server spent during one move, which is less noisy."""
    tally, cpu = Tally(), []
    while tally.seconds < _WINDOW_SECONDS:
        time.sleep(_PAUSE_SECONDS)
        tally.seconds += _PAUSE_SECONDS
        tally.cpu = 0
        load.play(server, [table], tally, 1, 0)
        cpu.append(tally.cpu)
    return max(tally.latencies), max(cpu)
