"""The server's lobby, tables and database in this process, with peers in place of sockets."""

import sqlite3
from contextlib import ExitStack, asynccontextmanager, closing
from itertools import count

import msgspec
import trio
from trio.testing import wait_all_tasks_blocked

from loba_common.replay import replay
from loba_common.rules import Rules
from loba_protocol import PROTOCOL
from loba_protocol.framing import FrameReader, decode, encode
from loba_protocol.messages import parse_message
from loba_server.bots import choose
from loba_server.bots.coach import hints
from loba_server.bots.coach.review import review
from loba_server.config import Config
from loba_server.server import Server
from loba_server.storage.opening import FILE_NAME, open_for_serving
from tests.support.disk import FakeDisk

# One hand puts most losers out, and they may buy back in once.
SUDDEN_DEATH = {"limit": 10, "number_cards": "face", "reentry": "always", "max_reentries": 1}
ONE_HAND = {"max_hands": 1, "number_cards": "face"}


class InlineBotRunner:
    """Thinks at once, since a worker process would race the mock clock."""

    reviewed, review_fault = 0, None

    async def review(self, game, on_hand):
        await trio.sleep(1)
        if self.review_fault:
            raise self.review_fault
        self.reviewed += 1
        moves = (move for _, move in game.moves)
        games = list(replay(game.rules, game.seats, game.seed, game.moves))
        return review(games, moves, lambda hand_no: on_hand(hand_no, hand_no), game.stood_in)

    async def move(self, level, rules, view, log):
        await trio.lowlevel.checkpoint()
        return choose("normal" if level == "hard" else level, rules, view, log)

    async def advise(self, rules, view, log):
        await trio.lowlevel.checkpoint()
        return hints.advise_at_once(rules, view, log)


class Peer:
    """Both a `Channel` and the client at its far end. What it hears has been through the codec."""

    def __init__(self, club, ip="127.0.0.1"):
        self.peer_ip = ip
        self.heard = []
        self.hung_up = False
        self._frames = FrameReader()
        self._ids = count(1)
        self._club, self._server = club, club.server
        self._router = club.server.new_router(self)

    def send(self, data):
        if not self.hung_up:
            self._frames.feed(data)
            for frame in iter(self._frames.next_frame, None):
                self.heard.append(frame)
                assert parse_message(frame) is not None

    def hang_up(self):
        self.hung_up = True

    def drop(self):
        self.hang_up()
        if self._club.server is self._server:  # a server that was killed hears nothing
            self._router.end()

    async def ask(self, type, **fields):
        """The `ok` or `error` that answers a request."""
        frame = encode({"type": type}, id=(request_id := next(self._ids)), **fields)
        await self._router.answer(decode(frame[4:]))
        await self._router.flush()
        # While the answer waited for the disk, more may have been sent behind it.
        answers = (each for each in reversed(self.heard) if each.get("id") == request_id)
        return next(answers, {"type": "no answer", "reason": "no answer yet"})

    async def do(self, type, **fields):
        answer = await self.ask(type, **fields)
        assert answer["type"] == "ok", answer

    async def refusal(self, type, **fields):
        return (await self.ask(type, **fields)).get("reason")

    async def fetch(self, type, **fields):
        """The message that a request sends just before its `ok`."""
        answer = await self.ask(type, **fields)
        assert answer["type"] == "ok", answer
        return self.heard[self.heard.index(answer) - 1]

    async def move(self, level="easy"):
        rules = msgspec.convert(self.table["rules"], Rules)
        await self.do(**msgspec.to_builtins(choose(level, rules, parse_message(self.state), ())))

    def all(self, type):
        return [frame for frame in self.heard if frame["type"] == type]

    def last(self, type):
        return next((frame for frame in reversed(self.heard) if frame["type"] == type), None)

    @property
    def token(self):
        return self.last("welcome")["token"]

    @property
    def name(self):
        return self.last("profile")["name"]

    @property
    def table(self):
        return self.last("table")

    @property
    def state(self):
        return self.last("state")

    @property
    def seat(self):
        return self.table["you"]

    @property
    def names(self):
        return [player["name"] for player in self.table["players"]]

    @property
    def awaited(self):
        view = parse_message(self.state)
        return view.my_turn or view.seat in view.waiting


class Club:
    def __init__(self, nursery, data):
        self._nursery = nursery
        self._settings = {"data": data, "bot_delay": 1.0}
        self.data = data
        self.tokens = {}  # of the guests who keep theirs, by name

    async def start(self, **settings):
        self._settings |= settings
        self._files = ExitStack()
        self.database = self._files.enter_context(open_for_serving(self.data))
        self.disk = FakeDisk(self.database)
        own = sqlite3.connect(self.data / FILE_NAME, isolation_level=None)
        self.db = self._files.enter_context(closing(own))
        self._scope = await self._nursery.start(self._run)

    def kill(self):
        """Nothing is said to anyone, and nothing more is stored."""
        self._scope.cancel()
        self._files.close()

    async def restart(self, **settings):
        self.kill()
        await wait_all_tasks_blocked()
        await self.start(**settings)

    async def _run(self, task_status):
        async with trio.open_nursery() as nursery:
            self.bot_runner = InlineBotRunner()
            self.server = Server(Config(**self._settings), self.database, self.bot_runner, nursery)
            self.tables, self.online = self.server.tables.by_number, self.server.online.people
            task_status.started(nursery.cancel_scope)
            await trio.sleep_forever()

    def id_of(self, name):
        return self.server.people.find(name).id

    def user(self, name):
        return self.online[self.id_of(name)]

    async def synced(self):
        """Call it after changing something directly, for the peers to have heard of it."""
        self.server.follow_up()
        await wait_all_tasks_blocked()

    def let_disk_work(self, works):
        self.disk.full = not works

    def rows(self, table):
        return self.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    async def enter(self, name, ip="127.0.0.1", **fields):
        peer = Peer(self, ip)
        await peer.do("hello", protocol=PROTOCOL, name=name, **fields)
        return peer

    async def turned_away(self, name, ip="127.0.0.1", **fields):
        return await Peer(self, ip).refusal("hello", protocol=PROTOCOL, name=name, **fields)

    async def come_back(self, peer):
        return await self.enter(peer.last("welcome")["name"], token=peer.token)

    async def claimant(self, name, ip="127.0.0.1", **fields):
        """On a new device, having said that it is them."""
        return await self.enter(name, ip, claim=True, **fields)

    async def watcher(self, name, host):
        peer = await self.enter(name)
        await peer.do("watch", table=host.table["table"])
        return peer

    async def table(self, *names, bots=(), **create):
        """Peers by seat, at a table that the first of them hosts."""
        host, *others = peers = [await self.enter(name) for name in names]
        await host.do("create", **create)
        for peer in others:
            await peer.do("join", table=host.table["table"])
        for level in bots:
            await host.do("add_bot", level=level)
        return peers

    async def game(self, *names, **options):
        peers = await self.table(*names, **options)
        await peers[0].do("start")
        return peers


@asynccontextmanager
async def open_club(data):
    async with trio.open_nursery() as nursery:
        club = Club(nursery, data)
        await club.start()
        try:
            yield club
        finally:
            club.kill()


def to_move(peers):
    return next(peer for peer in peers if peer.awaited)


def game_over(state):
    return state["phase"] == "game_over"


async def play(peers, until=game_over):
    """Move for these peers, and let time pass for the others, until a state is reached."""
    for _ in range(20_000):
        if until(peers[0].state):
            return
        if awaited := [peer for peer in peers if peer.awaited]:
            await awaited[0].move()
        else:
            await trio.sleep(0.5)
    raise AssertionError("the game is stuck")
