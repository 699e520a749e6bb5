"""Times two people's moves on the real server, alone and beside ten tables of bots.

python -m tests.tools.eleventh_table
"""

import argparse
import socket
import time
from contextlib import ExitStack, closing
from multiprocessing import Barrier, Process
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NamedTuple

from tqdm import tqdm

from loba_common import PRESETS
from loba_common.rules import MAX_SEATS
from loba_common.view import View
from loba_protocol import PROTOCOL
from loba_protocol.basics import Error, Ping
from loba_protocol.framing import FrameReader, encode
from loba_protocol.lobby import Create, Join
from loba_protocol.messages import parse_message
from loba_protocol.people import Hello
from loba_protocol.tables import AddBot, AskHint, Hint, Start, TableInfo
from loba_server.bots import choose
from loba_server.config import DEFAULT_BOT_DELAY
from tests.support.real_server import PATIENCE_SECONDS, RealServer

TABLES = 10
PAUSE_SECONDS = 0.025
MOVES_A_HINT = 5  # fewer would meet the server's limit on requests
RULES = PRESETS["basic"]
ENDLESS = Create(preset="basic", rules={"limit": 1000})


class Crowd(NamedTuple):
    name: str
    level: str | None
    bot_delay: float


CROWDS = (
    Crowd("nobody", None, DEFAULT_BOT_DELAY),
    Crowd("hard, default pace", "hard", DEFAULT_BOT_DELAY),
    Crowd("hard, flat out", "hard", 0),
    Crowd("easy, flat out", "easy", 0),
)


class Person:
    def __init__(self, port, name):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._frames = FrameReader()
        self.send(Hello(PROTOCOL, name))

    def close(self):
        self._socket.close()

    def send(self, *requests):
        self._socket.sendall(b"".join(map(encode, requests)))

    def receive(self, kind):
        while True:
            while (frame := self._frames.next_frame()) is None:
                if not (data := self._socket.recv(65536)):
                    raise EOFError("the server hung up")
                self._frames.feed(data)
            message = parse_message(frame)
            if isinstance(message, Error):
                raise RuntimeError(message.message)
            if isinstance(message, kind):
                return message


def keep_bots_company(port, name, level, seated):
    """A table with no person present would pause."""
    host = Person(port, name)
    host.send(ENDLESS, *[AddBot(level)] * (MAX_SEATS - 1), Start())
    view, ready_after = host.receive(View), 0
    seated.wait()
    while True:
        if view.my_turn:
            host.send(choose("easy", RULES, view, ()))
        elif view.seat in view.waiting and view.hand_no > ready_after:
            ready_after = view.hand_no
            host.send(choose("easy", RULES, view, ()))
        elif view.seq % MAX_SEATS == 0:
            host.send(Ping())
        view = host.receive(View)


def run_crowd(port, level, seated):
    for table in range(TABLES):
        Thread(target=keep_bots_company, args=(port, f"host{table}", level, seated)).start()


def time_moves(people, seconds):
    """Seconds from a move to both people's new state, and from asking for a hint to having it."""
    first, second = people
    first.send(ENDLESS)
    second.send(Join(first.receive(TableInfo).table))
    second.receive(TableInfo)
    first.send(Start())
    views = [person.receive(View) for person in people]
    moves, hints, end = [], [], time.monotonic() + seconds
    while time.monotonic() < end:
        seat = views[0].waiting[0] if views[0].waiting else views[0].turn
        if views[seat].my_turn and len(moves) % MOVES_A_HINT == 0:
            started = time.perf_counter()
            people[seat].send(AskHint())
            people[seat].receive(Hint)
            hints.append(time.perf_counter() - started)
        move = choose("easy", RULES, views[seat], ())
        time.sleep(PAUSE_SECONDS)
        started = time.perf_counter()
        people[seat].send(move)
        views = [person.receive(View) for person in people]
        moves.append(time.perf_counter() - started)
    return moves, hints[1:]  # the first may have waited for the worker to start


def measure(crowd, seconds):
    with ExitStack() as stack:
        data = Path(stack.enter_context(TemporaryDirectory()))
        server = stack.enter_context(RealServer(data, "--bot-delay", str(crowd.bot_delay)))
        if crowd.level:
            # In a process of their own, the hosts do not hold up the stopwatch.
            seated = Barrier(TABLES + 1)
            hosts = Process(target=run_crowd, args=(server.port, crowd.level, seated))
            hosts.start()
            stack.callback(hosts.join)
            stack.callback(hosts.kill)
            seated.wait(PATIENCE_SECONDS)
        people = [stack.enter_context(closing(Person(server.port, name))) for name in ("Ana", "Bo")]
        return *time_moves(people, seconds), server.output.count("play as normal")


def milliseconds(times):
    p99 = quantiles(times, n=100, method="inclusive")[-1]
    return f"{len(times):7}" + "".join(f"{1000 * t:8.1f}" for t in (median(times), p99, max(times)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3, help="each has every crowd in turn")
    parser.add_argument("--seconds", type=float, default=15, help="for a crowd in a round")
    args = parser.parse_args()

    runs = {crowd: [] for crowd in CROWDS}
    for crowd in tqdm(CROWDS * args.rounds, leave=False, disable=None):
        runs[crowd].append(measure(crowd, args.seconds))
    figures = f"{'p50 ms':>8}{'p99':>8}{'most':>8}"
    print(f"{'beside':20}{'moves':>7}{figures}{'hints':>7}{figures}  fallbacks")
    for crowd, rounds in runs.items():
        moves, hints, fallbacks = zip(*rounds, strict=True)
        columns = (milliseconds([t for times in each for t in times]) for each in (moves, hints))
        print(f"{crowd.name:20}{''.join(columns)}{sum(fallbacks):11}")


if __name__ == "__main__":
    main()
