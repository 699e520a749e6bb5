"""Play games through a proxy that breaks links, while the server is killed and its power cut.

    python -m tests.tools.chaos --faults 1000 --kills 100 --power-cuts 30 --browsers 2

The seed fixes the order of the faults; the deals and the timing differ from run to run.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path

from tqdm import tqdm

from loba_client.net.address import Address
from loba_client.net.login import Login
from loba_client.net.reconnect import Reconnector
from loba_client.net.tokens import Tokens
from loba_client.tasks import first_of
from tests.support.browser import CHROMIUM, open_browser
from tests.support.drive import Drive, NoDrive
from tests.support.real_server import RealServer
from tests.tools.chaos.checks import check_against_the_database
from tests.tools.chaos.phone_player import PhonePlayer
from tests.tools.chaos.player import Player
from tests.tools.chaos.proxy import LINK_FAULTS, Proxy

STUCK_SECONDS = 60


async def play_through(proxy, rng, tables, browsers, folder):
    """Each table has a host and a guest. The last tables' guests are on phones."""
    letters = "ABCDEFGHIJKLMNOP"[: tables + browsers]
    hosts = [Player(f"Host {table}", f"Host {table}", proxy, rng) for table in letters]
    guests = [Player(f"Guest {table}", f"Host {table}", proxy, rng) for table in letters[:tables]]
    proxy.phones = [PhonePlayer(f"Phone {table}", f"Host {table}") for table in letters[tables:]]
    players = hosts + guests
    async with AsyncExitStack() as stack:
        listening = await asyncio.start_server(proxy.serve, "127.0.0.1", 0)
        stack.callback(listening.close)
        address, tokens = Address(*listening.sockets[0].getsockname()), Tokens(folder, print)
        links = [
            Reconnector(p.context, address, Login(p.context, tokens, p.name, None)) for p in players
        ]
        for link in links:
            await link.enter()
        if browsers:
            browser = await stack.enter_async_context(open_browser())
            for phone in proxy.phones:
                await phone.enter(browser, address)
        proxy.armed = True
        everyone = players + proxy.phones
        jobs = [*(link.stay() for link in links), *(player.play() for player in everyone)]
        await first_of(_until_every_game_ends(hosts, guests + proxy.phones, proxy), *jobs)
        await proxy.wait_for_server()
    return players


async def _until_every_game_ends(hosts, guests, proxy):
    moved = {player: (0, time.monotonic()) for player in hosts + guests}
    while proxy.plan or not all(map(_both_at_the_end, hosts, guests)):
        await asyncio.sleep(0.05)
        for player in moved:
            if player.steps > moved[player][0] or (player.finished and not proxy.plan):
                moved[player] = player.steps, time.monotonic()
            stuck = time.monotonic() - moved[player][1] > STUCK_SECONDS
            assert not stuck, f"{player.name} is stuck: { {p.name: p.trouble for p in moved} }"


def _both_at_the_end(host, guest):
    return host.at_rest and guest.at_rest and host.game == guest.game


def run(
    folder,
    *,
    faults,
    kills,
    power_cuts=0,
    browsers=0,
    gateway_kills=0,
    seed=1,
    tables=3,
    quiet=True,
):
    rng = random.Random(seed)
    silences = faults // 100  # few, since each takes as long as the heartbeats do
    plan = [LINK_FAULTS[n % len(LINK_FAULTS)] for n in range(faults - silences)]
    plan += ["silence"] * silences + ["kill"] * kills + ["power_cut"] * power_cuts
    plan += ["gateway_kill"] * gateway_kills * bool(browsers)
    rng.shuffle(plan)
    done = dict(Counter(plan))
    with ExitStack() as stack:
        drive = stack.enter_context(Drive(folder, megabytes=64)) if power_cuts else None
        data = (drive.path if drive else folder) / "data"
        with (
            RealServer(data, "--grace", "3600") as server,
            tqdm(total=len(plan), unit="fault", disable=quiet or None) as progress,
        ):
            proxy = Proxy(server, drive, plan, rng, progress)
            players = asyncio.run(play_through(proxy, rng, tables, browsers, folder / "tokens"))
        at = server.output.find("Traceback")
        assert at < 0, server.output[max(0, at - 300) : at + 5000]
        done["faults_on_the_links_of_phones"] = proxy.faults_on_phones
        return done | check_against_the_database(data, players, proxy.phones)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    defaults = {"--faults": 1000, "--kills": 100, "--power-cuts": 30, "--seed": 1}
    defaults |= {"--browsers": 2, "--gateway-kills": 20}
    for flag, default in defaults.items():
        parser.add_argument(flag, type=int, default=default, help="default: %(default)s")
    options, began = vars(parser.parse_args()), time.monotonic()
    if options["browsers"] and not CHROMIUM:
        print("Going on without browsers, since there is no Chromium on PATH.")
        options["browsers"] = 0
    with tempfile.TemporaryDirectory() as folder:
        try:
            figures = run(Path(folder), **options, quiet=False)
        except NoDrive as error:
            print(f"Going on without power cuts, since {error}")
            figures = run(Path(folder), **options | {"power_cuts": 0}, quiet=False)
    for what, count in figures.items():
        print(f"{count:8}  {what.replace('_', ' ')}")
    print("Nothing that was shown was lost, no move was doubled, ", end="")
    print(f"and every game ended. ({time.monotonic() - began:.0f} s)")


if __name__ == "__main__":
    main()
