"""Play games through a proxy that breaks links, while the server is killed and restarted.

    python -m tests.tools.chaos --faults 1000 --kills 100

The players are the client's own `Reconnector` and `Session`. The seed fixes the order of the
faults; the deals and the timing differ from run to run.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import msgspec
from tqdm import tqdm

from loba_client.model.context import Context
from loba_client.model.session import Session, SessionListener
from loba_client.model.settings import Preferences
from loba_client.net.address import Address
from loba_client.net.login import Login
from loba_client.net.reconnect import Reconnector
from loba_client.net.tokens import Tokens
from loba_client.tasks import first_of
from loba_common.game import apply
from loba_common.moves import Draw, TurnMove, Undo
from loba_common.plays import legal_moves
from loba_common.view import View, view_of
from loba_protocol import requests as rq
from loba_server.bots import choose
from loba_server.storage import archive
from loba_server.storage.database import open_for_reading
from loba_server.storage.table_record import TableRecord
from tests.support.real_server import RealServer

FAULTS = ("cut", "half_open", "late", "stall", "split")
RULES = {"max_hands": 2, "limit": 30, "number_cards": "face", "stake": 5}
STUCK_SECONDS = 60
# What a request may be told when it was decided on a link that has since broken.
OVERTAKEN = {"stale", "not_awaited", "not_between_hands", "no_offer", "at_a_table", "table_full"}
OVERTAKEN |= {"already_started", "not_finished"}


class Proxy:
    """Passes bytes on, and lets each planned fault loose on the data that happens to come by."""

    def __init__(self, server, plan, rng, progress):
        self.plan = plan
        self.armed = False
        self._server = server
        self._rng = rng
        self._progress = progress
        self._calm_chunks = 0
        self._restarting = asyncio.Lock()
        self._links = []  # or the garbage collector would close those that are left half open

    async def serve(self, reader, writer):
        self._links.append(asyncio.current_task())
        with suppress(OSError, asyncio.CancelledError):
            if not self._restarting.locked():
                upstream = await asyncio.open_connection("127.0.0.1", self._server.port)
                try:
                    await asyncio.gather(
                        self._pump(reader, upstream[1], writer),
                        self._pump(upstream[0], writer, writer),
                    )
                finally:
                    upstream[1].close()
        writer.close()

    async def wait_for_server(self):
        async with self._restarting:
            pass

    def _next_fault(self):
        self._calm_chunks -= 1
        if not (self.armed and self.plan) or self._calm_chunks > 0 or self._restarting.locked():
            return None
        self._calm_chunks = self._rng.randrange(60)
        self._progress.update()
        return self.plan.pop()

    async def _pump(self, source, sink, client):
        while data := await source.read(65536):
            cut_at = self._rng.randrange(len(data) + 1)
            match self._next_fault():
                case "cut":  # in mid-frame, most likely
                    sink.write(data[:cut_at])
                    break
                case "half_open":  # the server is not told
                    client.transport.abort()
                    return
                case "late":  # it arrives about when the client is back and sends it again
                    client.transport.abort()
                    await asyncio.sleep(self._rng.uniform(0, 0.2))
                case "silence":  # only the heartbeats can find this one
                    await source.read()
                    return
                case "stall":
                    sink.write(data[:cut_at])
                    data = data[cut_at:]
                    await asyncio.sleep(self._rng.uniform(0, 0.3))
                case "split":
                    while len(data) > (size := self._rng.randint(1, 1 + len(data) // 4)):
                        sink.write(data[:size])
                        data = data[size:]
                        await asyncio.sleep(0.001)
                case "kill":
                    sink.write(data)
                    async with self._restarting:
                        await asyncio.to_thread(self._server.restart)
                    break
            if sink.is_closing():
                return
            sink.write(data)
        sink.close()


class Player(SessionListener):
    """Plays on while there are faults to come, and notes all that it is shown and promised."""

    def __init__(self, name, host_name, proxy, rng):
        self.name = name
        self.session = Session()
        self.session.listeners.append(self)
        self.context = Context(self.session, Preferences())
        self.shown = []  # (game, view)
        self.decided = set()  # (game, seat, when, move)
        self.confirmed = []
        self.complaints = []
        self._host_name = host_name
        self._proxy = proxy
        self._rng = rng
        self._news = asyncio.Event()

    def heard(self, message):
        if isinstance(message, View):
            self.shown.append((self.session.table.game, message))
        if self.session.audit.verdict == "failed":
            self.complaints.append("the check of the deals failed")
        self._news.set()

    def refused(self, why):
        self.complaints.append(why)

    @property
    def finished(self):
        return self.session.view is not None and self.session.view.phase == "game_over"

    async def play(self):
        while True:
            await self._news.wait()
            self._news.clear()
            if self.session.outbox.wire and not self.session.outbox.busy:
                self._act()

    def _act(self):
        session, table, hosting = self.session, self.session.table, self.name == self._host_name
        if table is None:
            if hosting:
                self._send(rq.Create(seats=3, rules=RULES))
            for row in session.listing.tables.values():
                if not hosting and row.players[0] == self._host_name:
                    self._send(rq.Join(row.table))
        elif session.awaited:
            self._move(table, session.view)
        elif hosting and table.status == "waiting" and len(table.players) > 1:
            self._send(rq.AddBot("easy") if len(table.players) == 2 else rq.Start())
        elif hosting and self.finished and self._proxy.plan:
            self._send(rq.Rematch())

    def _move(self, table, view):
        # A take and its undo come back to the same position, where a repeat would be legal.
        wavering = [m for m in legal_moves(table.rules, view) if m in (Draw("discard"), Undo())]
        waver = wavering and self._rng.random() < 0.15
        move = wavering[0] if waver else choose("easy", table.rules, view, ())
        decision = (table.game, view.seat, when(view, move), move)
        self.decided.add(decision)
        seq = view.seq if isinstance(move, TurnMove) else None
        self._send(move, lambda: self.confirmed.append(decision), seq)

    def _send(self, request, on_ok=None, seq=None):
        def on_error(error):
            if error.reason not in OVERTAKEN:
                self.complaints.append(error)

        self.session.outbox.send(request, on_ok, on_error, seq)


def when(position, move):
    """A turn's move belongs to one state, and an answer between hands to one hand."""
    return position.seq if isinstance(move, TurnMove) else position.hand_no


async def play_through(server, plan, rng, tables, folder, progress):
    proxy = Proxy(server, plan, rng, progress)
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


def check_against_the_journal(data, players):
    """Replays every stored game, and gives the number of games."""
    positions, made = {}, set()
    with open_for_reading(data) as db:
        stored = db.execute("SELECT id, setup FROM games").fetchall()
        for number, setup in stored:
            setup = msgspec.json.decode(setup, type=TableRecord)
            game = positions[number, 1] = setup.first_deal()
            for seat, move in archive.moves_of(db, number):
                if setup.chairs[seat].player:
                    made.add((number, seat, when(game, move), move))
                game = apply(game, seat, move)
                positions[number, game.seq] = game
            assert game.winner is not None, f"game {number} never ended"
        standings = archive.standings_of(db, archive.ALL_TIME)
    assert sum(row.wins for row in standings) == len(stored), "a result was lost or doubled"
    assert sum(row.chips for row in standings) == 0

    confirmed = Counter(decision for player in players for decision in player.confirmed)
    assert not confirmed.keys() - made, f"lost: {confirmed.keys() - made}"
    assert max(confirmed.values()) == 1, f"confirmed twice: {confirmed.most_common(1)}"
    unasked = made.difference(*(player.decided for player in players))
    assert not unasked, f"doubled: {unasked}"
    for player in players:
        assert not player.complaints, f"{player.name}: {player.complaints[:3]}"
        for number, view in player.shown:
            assert view == view_of(positions[number, view.seq], view.seat), "a state was taken back"
    return len(stored)


def run(folder, *, faults, kills, seed=1, tables=3, quiet=True):
    rng = random.Random(seed)
    silences = faults // 100  # few, since each takes as long as the heartbeats do
    plan = [FAULTS[n % len(FAULTS)] for n in range(faults - silences)]
    plan += ["silence"] * silences + ["kill"] * kills
    rng.shuffle(plan)
    done = Counter(plan)
    with (
        RealServer(folder / "data", "--grace", "3600") as server,
        tqdm(total=len(plan), unit="fault", disable=quiet or None) as progress,
    ):
        players = asyncio.run(play_through(server, plan, rng, tables, folder / "tokens", progress))
    assert "Traceback" not in server.output, server.output[-3000:]
    return done | Counter(
        games=check_against_the_journal(folder / "data", players),
        confirmed_moves=sum(len(player.confirmed) for player in players),
        states_checked=sum(len(player.shown) for player in players),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for flag, default in ("--faults", 1000), ("--kills", 100), ("--seed", 1):
        parser.add_argument(flag, type=int, default=default, help="default: %(default)s")
    options, began = vars(parser.parse_args()), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        figures = run(Path(folder), **options, quiet=False)
    for what, count in sorted(figures.items()):
        print(f"{count:8}  {what.replace('_', ' ')}")
    print("No confirmed move was lost or doubled, and every game ended. ", end="")
    print(f"({time.monotonic() - began:.0f} s)")


if __name__ == "__main__":
    main()
