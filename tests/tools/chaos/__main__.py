"""Play games through a proxy that breaks links, while the server is killed and its power cut.

    python -m tests.tools.chaos --faults 1000 --kills 100 --power-cuts 50

The seed fixes the order of the faults; the deals and the timing differ from run to run.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from loba_client.net.address import Address
from loba_client.net.login import Login
from loba_client.net.reconnect import Reconnector
from loba_client.net.tokens import Tokens
from loba_client.tasks import first_of
from tests.support.drive import Drive, NoDrive
from tests.support.real_server import RealServer
from tests.tools.chaos.checks import check_against_the_database
from tests.tools.chaos.player import Player
from tests.tools.chaos.proxy import LINK_FAULTS, Proxy

STUCK_SECONDS = 60


async def play_through(proxy, rng, tables, folder):
    players = [
        Player(f"{role} {table}", f"Host {table}", proxy, rng)
        for table in "ABCDEFGH"[:tables]
        for role in ("Host", "Guest")
    ]
    async with await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as door:
        address = Address(*door.sockets[0].getsockname())
        tokens = Tokens(folder, print)
        visits = [
            Reconnector(p.context, address, Login(p.context, "chaos", tokens, p.name, None))
            for p in players
        ]
        for visit in visits:
            await visit.enter()
        proxy.armed = True
        jobs = [*(visit.stay() for visit in visits), *(player.play() for player in players)]
        await first_of(_until_every_game_ends(players, proxy), *jobs)
        await proxy.wait_for_server()
    return players


async def _until_every_game_ends(players, proxy):
    moved = {player: (0, time.monotonic()) for player in players}
    while proxy.plan or not all(map(_at_rest, players)) or _games_differ(players):
        await asyncio.sleep(0.05)
        for player in players:
            if len(player.shown) > moved[player][0] or (player.finished and not proxy.plan):
                moved[player] = len(player.shown), time.monotonic()
            stuck = time.monotonic() - moved[player][1] > STUCK_SECONDS
            assert not stuck, f"{player.name} is stuck: {player.session.trouble}"


def _at_rest(player):
    session = player.session
    return player.finished and not session.trouble and not session.outbox.busy


def _games_differ(players):
    games = [player.session.table.game for player in players]
    return games[::2] != games[1::2]


def run(folder, *, faults, kills, power_cuts=0, seed=1, tables=3, quiet=True):
    rng = random.Random(seed)
    silences = faults // 100  # few, since each takes as long as the heartbeats do
    plan = [LINK_FAULTS[n % len(LINK_FAULTS)] for n in range(faults - silences)]
    plan += ["silence"] * silences + ["kill"] * kills + ["power_cut"] * power_cuts
    rng.shuffle(plan)
    done = dict(Counter(plan))
    with ExitStack() as stack:
        drive = stack.enter_context(Drive(folder)) if power_cuts else None
        data = (drive.path if drive else folder) / "data"
        with (
            RealServer(data, "--grace", "3600") as server,
            tqdm(total=len(plan), unit="fault", disable=quiet or None) as progress,
        ):
            proxy = Proxy(server, drive, plan, rng, progress)
            players = asyncio.run(play_through(proxy, rng, tables, folder / "tokens"))
        assert "Traceback" not in server.output, server.output[-3000:]
        return done | check_against_the_database(data, players, proxy.power_cuts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    defaults = {"--faults": 1000, "--kills": 100, "--power-cuts": 50, "--seed": 1}
    for flag, default in defaults.items():
        parser.add_argument(flag, type=int, default=default, help="default: %(default)s")
    options, began = vars(parser.parse_args()), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        try:
            figures = run(Path(folder), **options, quiet=False)
        except NoDrive as error:
            print(f"Going on without power cuts, since {error}")
            figures = run(Path(folder), **options | {"power_cuts": 0}, quiet=False)
    for what, count in figures.items():
        print(f"{count:8}  {what.replace('_', ' ')}")
    assert figures["oldest_loss_in_ms"] <= 1000, "a power cut took more than the last second"
    print("No move was doubled, or lost but in the last second before a power cut, ", end="")
    print(f"and every game ended. ({time.monotonic() - began:.0f} s)")


if __name__ == "__main__":
    main()
