"""The two servers, and the meters on a process."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import msgpack
import msgspec
import psutil

from loba_common import Rules, apply, new_game, view_of
from loba_server.net.server_key import stored_key
from tests.support.real_server import RealServer, environment
from tests.tools.benchmark.load import SEATS, choose


class Metered:
    def __init__(self, pid, port=None):
        self.port = port
        self._process = psutil.Process(pid)

    def cpu_seconds(self):
        if sys.platform == "linux":  # the process's own clock, which is finer than psutil's ticks
            return time.clock_gettime(~self._process.pid << 3 | 2)
        return sum(self._process.cpu_times()[:2])

    def memory(self):
        return self._process.memory_info().rss

    def wake_ups(self):
        return self._process.num_ctx_switches().voluntary


@contextmanager
def loba(folder):
    folder.mkdir(exist_ok=True)
    stored_key(folder)  # or the library that makes it would stay in this one run's memory
    with RealServer(folder) as server:
        yield Metered(server.process.pid, server.port)


@contextmanager
def floor(folder):
    folder.mkdir()
    stored_key(folder)
    (folder / "states").write_bytes(msgpack.packb(msgspec.to_builtins(_one_hand())))
    command = [sys.executable, Path(__file__).with_name("floor.py"), folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment()) as process:
        try:
            yield Metered(process.pid, int(process.stdout.readline()))
        finally:
            process.kill()


def _one_hand():
    game, views = new_game(Rules(), SEATS, b"floor"), []
    while game.hand_no == 1:
        views.append(view_of(game, game.awaited[0]))
        game = apply(game, game.awaited[0], choose(views[-1]))
    return views
