"""Play a tournament with latecomers, withdrawals and a server that is killed, then recount it.

    python -m tests.tools.tournament --players 40 --kills 20

The players are the client's own `Reconnector` and `Session`. The recount replays the stored games
and shares no code with the server's points. The seed fixes when the kills come; the deals and
the timing differ from run to run.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from pathlib import Path

from loba_client.model.session.context import Context
from loba_client.model.session.session import Session, SessionListener
from loba_client.model.session.settings import Preferences
from loba_client.net.address import Address
from loba_client.net.login import Login
from loba_client.net.reconnect import Reconnector
from loba_client.net.tokens import Tokens
from loba_common.moves import TurnMove
from loba_common.replay import replay
from loba_common.shuffle import seed_from
from loba_common.view import View
from loba_protocol.tournaments import MAX_PLAYERS, OpenTournament, RunTournament, SignUp, Withdraw
from loba_server.bots import choose
from loba_server.club import past_games
from loba_server.people.organizer_code import stored_code
from loba_server.storage.opening import open_for_reading
from tests.support.real_server import RealServer

STAKE = 5
RULES = {"number_cards": "face", "limit": 1000, "stake": STAKE}
STUCK_SECONDS = 90
# What a request may be told when it was decided before a kill, or before the latest news.
OVERTAKEN = {"stale", "not_awaited", "not_between_hands", "wrong_stage", "tournament_running"}
OVERTAKEN |= {"not_at_a_table", "not_started"}


class Player(SessionListener):
    """Signs up once round `joins_in` is seated, and withdraws during round `quits_in`."""

    def __init__(self, name, joins_in=0, quits_in=None):
        self.name, self.joins_in, self.quits_in = name, joins_in, quits_in
        self.session = Session()
        self.session.listeners.append(self)
        self.complaints = []
        self.states = 0

    @property
    def news(self):
        return self.session.tournament and self.session.tournament.news

    @property
    def is_due(self):
        """Whether the script wants something of this player that the server has not yet heard."""
        status = self.session.tournament
        if status is None or not status.running:
            return False
        if self.quits_in and status.news.round >= self.quits_in:
            return status.signed_up
        return status.mine is None and status.news.round >= self.joins_in

    def heard(self, message):
        self.states += isinstance(message, View)
        asyncio.get_running_loop().call_soon(self.act)

    def logged(self, entry):
        if entry.kind == "alarm":
            self.complaints.append(entry.words.key)

    def act(self):
        session, view = self.session, self.session.view
        if not session.outbox.wire or session.outbox.busy:
            return
        if self.is_due:
            self.send(Withdraw() if session.tournament.mine else SignUp())
        elif session.awaited:
            move = choose("easy", session.table.rules, view, ())
            self.send(move, view.seq if isinstance(move, TurnMove) else None)

    def send(self, request, seq=None):
        def on_error(error):
            if error.reason not in OVERTAKEN:
                self.complaints.append(error)

        self.session.outbox.send(request, on_error=on_error, seq=seq)


class Night:
    def __init__(self, server, folder, players, kills, plan, rng):
        self.server, self.plan, self.rng = server, plan, rng
        self.killed_in = Counter()
        self.tokens = Tokens(folder / "tokens", print)
        few = max(1, players // 10)
        scripts = [{"joins_in": 1 + n % (plan.rounds - 1)} for n in range(few)]
        scripts += [{"quits_in": 1 + n % (plan.rounds - 1)} for n in range(few)]
        scripts = [{}] * (players - len(scripts)) + scripts
        self.players = [Player(f"Player {n + 10}", **script) for n, script in enumerate(scripts)]
        self.organizer, self.no_show = self.players[:2]
        # Each kill comes soon after some stage of some round has begun.
        moments = [(0, "sign_up")]
        for number in range(1, plan.rounds + 1):
            moments += [(number, stage) for stage in ("seated", *["playing"] * 3, "break")]
        moments += [(plan.rounds + 1, "seated"), (plan.rounds + 1, "playing")]
        self.kills = Counter(rng.sample(moments * (1 + kills // len(moments)), kills))

    async def run(self):
        async with asyncio.TaskGroup() as group:
            visits = {p: group.create_task((await self._enter(p)).stay()) for p in self.players}
            await self._organize(go_home=visits[self.no_show].cancel)
            await self._until(lambda: all(p.news == self.organizer.news for p in self.players))
            for visit in visits.values():
                visit.cancel()

    async def _enter(self, player):
        context = Context(player.session, Preferences())
        login = Login(context, self.tokens, player.name, None)
        if player is self.organizer:
            login.organizer = stored_code(self.server.data)
        visit = Reconnector(context, Address("127.0.0.1", self.server.port), login)
        await visit.enter()
        return visit

    async def _organize(self, go_home):
        organizer = self.organizer
        organizer.send(self.plan)
        await self._until(lambda: organizer.news)
        while (news := organizer.news).stage != "finished":
            moment = news.round, news.stage
            if owed := [m for m in self.kills.elements() if m == moment or m[0] < news.round]:
                await self._kill(owed[0])
                continue
            if news.stage != "playing":
                await self._until(self._everyone_is_ready)
                if self.no_show in self.players:  # signs up, and goes home
                    self.players.remove(self.no_show)
                    go_home()
                organizer.send(RunTournament("next", news.round))
            await self._until(
                lambda was=moment: (organizer.news.round, organizer.news.stage) != was
            )
        while self.kills.total():
            await self._kill(next(self.kills.elements()))

    def _everyone_is_ready(self):
        now = self.organizer.news.round
        return all(
            p.news
            and p.news.round >= now
            and not (p.is_due or p.session.trouble or p.session.outbox.busy)
            for p in self.players
        )

    async def _kill(self, moment):
        self.kills[moment] -= 1
        await asyncio.sleep(self.rng.random() ** 2 / 2)
        self.killed_in[self.organizer.news.stage] += 1
        link = self.organizer.session.outbox.wire
        await asyncio.to_thread(self.server.restart)
        await self._until(lambda: self.organizer.session.outbox.wire not in (link, None))
        await self._until(lambda: self.organizer.news and not self.organizer.session.outbox.busy)

    async def _until(self, condition):
        states, since = None, 0
        while not condition():
            if (now := sum(player.states for player in self.players)) != states:
                states, since = now, time.monotonic()
            assert time.monotonic() - since < STUCK_SECONDS, f"stuck at {self.organizer.news}"
            await asyncio.sleep(0.01)


def stored_games(data):
    """Each game's names and last position, in the order of dealing."""
    with open_for_reading(data) as db:
        for (number,) in db.execute("SELECT id FROM games ORDER BY id").fetchall():
            past = past_games.past_game(db, number)  # refuses one that never ended
            seed = seed_from(past.secret, past.entropy)
            *_, game = replay(past.rules, len(past.players), seed, past.moves)
            yield past.players, game


def recount(games, no_show):
    """By name, the figures of the standings. The last game is the final."""
    figures = defaultdict(Counter)
    for index, (names, game) in enumerate(games, 1):
        totals = {
            n: float("inf") if n == no_show else t for n, t in zip(names, game.scores, strict=True)
        }
        for seat, name in enumerate(names):
            mine, others = figures[name], [totals[other] for other in names if other != name]
            mine["chips"] += STAKE * (len(names) * (seat == game.winner) - 1)
            ahead = sum(total < totals[name] for total in others)
            if index == len(games):
                mine["final_place"] = 1 + ahead
            elif name != no_show:
                beaten = len(others) - ahead - Fraction(others.count(totals[name]), 2)
                mine["points"] += 24 * beaten / len(others)
                mine.update(
                    games=1, wins=int(not ahead), hands=len(game.sheet), card_points=totals[name]
                )
    return figures


def check(night, games):
    news, rounds = night.organizer.news, night.plan.rounds
    figures = recount(games, night.no_show.name)
    columns = ("points", "games", "wins", "hands", "card_points", "chips", "final_place")
    for entry in news.standings:
        shown = {column: getattr(entry, column) for column in columns}
        assert shown == {column: figures[entry.name][column] for column in columns}, entry.name
    assert {entry.name for entry in news.standings} == set(figures)
    assert sum(entry.chips for entry in news.standings) == 0

    def merit(name):
        mine = figures[name]
        cost = Fraction(mine["card_points"], mine["hands"]) if mine["hands"] else float("inf")
        return -mine["points"], -mine["wins"], cost

    order = [(e.final_place or 9, *merit(e.name)) for e in news.standings]
    assert order == sorted(order)
    assert news.champion == games[-1][0][games[-1][1].winner]
    stayed = [p.name for p in night.players if not p.quits_in]
    assert sorted(map(merit, games[-1][0])) == sorted(map(merit, stayed))[:4], "the wrong finalists"
    for player in night.players:
        assert not player.complaints, f"{player.name}: {player.complaints[:3]}"
        owed = (player.quits_in or rounds) - player.joins_in
        assert figures[player.name]["games"] == owed, f"{player.name} lost or gained a round"
    assert sum(night.no_show.name in names for names, _ in games) == 1


def run(folder, *, players, kills, rounds=4, hands=2, seed=1):
    plan = OpenTournament("basic", RULES, rounds, hands, final=True)
    with RealServer(folder / "data") as server:
        night = Night(server, folder, players, kills, plan, random.Random(seed))
        asyncio.run(night.run())
    assert "Traceback" not in server.output, server.output[-3000:]
    games = list(stored_games(folder / "data"))
    check(night, games)
    met = Counter(pair for names, _ in games[:-1] for pair in combinations(sorted(names), 2))
    return {
        "players": len(night.organizer.news.standings),
        "latecomers": sum(bool(player.joins_in) for player in night.players),
        "withdrawals": sum(entry.withdrawn for entry in night.organizer.news.standings),
        "games": len(games),
        "moves": sum(game.seq - 1 for _, game in games),
        "repeated meetings": met.total() - len(met),
        "kills": night.killed_in.total(),
    } | {f"kills at the stage {stage}": count for stage, count in night.killed_in.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for flag, default in ("--players", 40), ("--kills", 20), ("--seed", 1):
        parser.add_argument(flag, type=int, default=default, help="default: %(default)s")
    options, began = vars(parser.parse_args()), time.monotonic()
    if not 7 <= options["players"] <= MAX_PLAYERS or options["kills"] < 0:
        parser.error(f"it takes 7 to {MAX_PLAYERS} players, and 0 or more kills")
    with tempfile.TemporaryDirectory() as folder:
        figures = run(Path(folder), **options)
    for what, count in figures.items():
        print(f"{count:8}  {what}")
    print(
        f"The standings match a recount from the stored games. ({time.monotonic() - began:.0f} s)"
    )


if __name__ == "__main__":
    main()
