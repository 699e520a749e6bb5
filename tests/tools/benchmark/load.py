"""Tables of four players over TLS, which treat Loba and the floor exactly alike."""

import heapq
import random
import selectors
import socket
import time

import msgspec

from loba_common import Discard, Draw, Ready, Rules, View
from loba_common.cards import JOKER
from loba_common.plays import legal_plays
from loba_protocol import PROTOCOL
from loba_protocol.basics import Ping
from loba_protocol.framing import encode
from loba_protocol.lobby import Create, Join
from loba_protocol.people import Hello
from loba_protocol.tables import Start
from loba_protocol.tls import Tunnel, client_context

SEATS = 4
_RULES, _CONTEXT = Rules(), client_context()
LONG_GAME = {"max_hands": 100, "limit": 1000, "ace_points": 1, "joker_points": 1}
# As seldom as the server allows: heartbeats cost both servers the same, and would blur the ratio.
_PING_AFTER_SECONDS = 11


class Head(msgspec.Struct):
    type: str
    id: int | None = None
    table: int | None = None
    seq: int = 0
    hand_no: int = 0
    turn: int = 0
    waiting: tuple[int, ...] = ()
    winner: int | None = None
    message: str = ""


_head = msgspec.msgpack.Decoder(Head).decode
_view = msgspec.msgpack.Decoder(View).decode


def choose(view):
    """Plays whatever it can, and throws any card."""
    if view.phase != "play":
        return Draw("stock") if view.phase == "draw" else Ready()
    throws = [Discard(card) for card in view.hand if card != JOKER] or [Discard(JOKER)]
    moves = legal_plays(_RULES, view) or throws
    return moves[view.seq % len(moves)]


class Player:
    def __init__(self, port, table):
        self.table = table
        self.sock = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.tls = Tunnel(_CONTEXT)
        self.tls.open()
        while not self.tls.ready:
            self.sock.sendall(self.tls.seal())
            received = self.sock.recv(65536)
            assert received, "the server hung up"
            self.tls.open(received)
        self.state = self._unread = b""
        self.spoke_at = time.perf_counter()

    def send(self, request, **extra):
        frame = encode(request, **extra)
        self.spoke_at = time.perf_counter()
        self.sock.send(self.tls.seal(frame))
        return len(frame)

    def receive(self):
        """Each message that has arrived, and its size."""
        data = self.sock.recv(65536)
        assert data, "the server hung up"
        self._unread += self.tls.open(data)
        while len(self._unread) >= (end := 4 + int.from_bytes(self._unread[:4])):
            body, self._unread = self._unread[4:end], self._unread[end:]
            head = _head(body)
            assert head.type != "error", head.message
            if head.type == "state":
                self.state, self.table.head = body, head
            yield head, end

    def until(self, kind):
        heads = []
        while not any(head.type == kind and head.id != 0 for head in heads):
            heads += (head for head, _ in self.receive())
        return heads

    def ask(self, request):
        self.send(request, id=1)
        return self.until("ok")


class Table:
    def __init__(self, port):
        self.players = [Player(port, self) for _ in range(SEATS)]
        self.head = Head("state")
        self.sent_at = self.states_due = 0

    def sit_at_loba(self, number, rules=LONG_GAME):
        host, *guests = self.players
        for seat, player in enumerate(self.players):
            player.ask(Hello(PROTOCOL, f"{number:b} {'ABCD'[seat]}".replace("1", "x")))
        (table,) = (head.table for head in host.ask(Create(rules=rules)) if head.table)
        for guest in guests:
            guest.ask(Join(table))
        self._deal(Start())

    def sit_at_the_floor(self, number):
        for player in self.players:
            player.sock.send(player.tls.seal(number.to_bytes(4)))
            player.until("ok")
        self._deal(Start())

    def _deal(self, request):
        self.players[0].send(request)
        for player in self.players:
            player.until("state")

    def move(self):
        player = self.players[self.head.waiting[0] if self.head.waiting else self.head.turn]
        view = _view(player.state)
        size = player.send(choose(view), id=view.seq, seq=view.seq)
        self.sent_at, self.states_due = player.spoke_at, SEATS
        return size


class Tally:
    def __init__(self):
        self.latencies = []
        self.bytes = 0
        self.cpu = self.seconds = 0.0

    @property
    def cpu_a_move(self):
        return self.cpu / len(self.latencies)

    def percentile(self, percent):
        return sorted(self.latencies)[len(self.latencies) * percent // 100]


class Load:
    """Keeps every table's connections alive, while some of the tables play."""

    def __init__(self):
        self._selector = selectors.DefaultSelector()
        self._random = random.Random(1)
        self._next_round_of_pings = 0.0

    def add(self, table):
        for player in table.players:
            player.sock.setblocking(False)
            # Out of step, as the heartbeats of real clients are.
            player.spoke_at -= self._random.random() * _PING_AFTER_SECONDS
            self._selector.register(player.sock, selectors.EVENT_READ, player)
        self._ping()

    def close(self):
        for key in list(self._selector.get_map().values()):
            key.fileobj.close()
        self._selector.close()

    def play(self, server, tables, tally, moves, pause):
        """So many moves at each table, `pause` seconds apart."""
        began, cpu = time.perf_counter(), server.cpu_seconds()
        left = dict.fromkeys(tables, moves)
        due = [(began + pause * self._random.random(), id(table), table) for table in tables]
        heapq.heapify(due)
        while left:
            self._ping()
            if due and due[0][0] <= time.perf_counter():
                tally.bytes += heapq.heappop(due)[2].move()
            wait = min(due[0][0] - time.perf_counter(), 0.05) if due else 0.05
            for table in self._answered(wait, tally):
                left[table] -= 1
                if left[table] and table.head.winner is None:
                    heapq.heappush(due, (table.sent_at + pause, id(table), table))
                else:
                    del left[table]
        tally.cpu += server.cpu_seconds() - cpu
        tally.seconds += time.perf_counter() - began

    def rest(self, seconds):
        until = time.perf_counter() + seconds
        while time.perf_counter() < until:
            self._ping()
            list(self._answered(0.05, Tally()))

    def _answered(self, wait, tally):
        for key, _ in self._selector.select(wait):
            table = key.data.table
            for head, size in key.data.receive():
                tally.bytes += 0 if head.id == 0 else size
                if head.type == "state":
                    table.states_due -= 1
                    if not table.states_due:
                        tally.latencies.append(time.perf_counter() - table.sent_at)
                        yield table

    def _ping(self):
        if (now := time.perf_counter()) >= self._next_round_of_pings:
            self._next_round_of_pings = now + 0.05
            for key in self._selector.get_map().values():
                if now - key.data.spoke_at > _PING_AFTER_SECONDS and not key.data.table.states_due:
                    key.data.send(Ping(), id=0)
