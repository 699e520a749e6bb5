"""The client in docs/example_bot.py plays against the real server."""

import ast
import re
import runpy
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from loba_protocol.framing import FrameReader
from tests.support.real_server import PATIENCE_SECONDS, ROOT, RealServer

EXAMPLE = ROOT / "docs" / "example_bot.py"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with RealServer(tmp_path_factory.mktemp("data")) as server:
        yield server


@contextmanager
def example_bot(server, *arguments):
    command = [sys.executable, EXAMPLE, "127.0.0.1", str(server.port), *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as bot:
        try:
            yield bot
        finally:
            bot.kill()


def frames_from(sock):
    reader = FrameReader()
    while data := sock.recv(4096):
        reader.feed(data)
        yield from iter(reader.next_frame, None)


def ending_of(bot):
    output, _ = bot.communicate(timeout=PATIENCE_SECONDS)
    return bot.returncode, output.strip()


def assert_the_lowest_total_won(bot):
    status, output = ending_of(bot)
    told = re.fullmatch(r"Seat (\d) wins\. Totals: (\[.*\])", output)
    assert status == 0 and told, output
    totals = ast.literal_eval(told[2])
    assert totals[int(told[1])] == min(totals)


def test_it_opens_a_table_and_plays_to_the_end_also_when_run_again(server):
    for _ in range(2):
        with example_bot(server, "Opener") as bot:
            assert_the_lowest_total_won(bot)


def test_it_joins_a_table_and_plays_to_the_end(server):
    send = runpy.run_path(str(EXAMPLE))["send"]
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE_SECONDS) as host:
        tables = (frame for frame in frames_from(host) if frame["type"] == "table")
        send(host, type="hello", protocol=1, name="Ana")
        send(host, type="create", preset="argentina", rules={"max_hands": 2})
        with example_bot(server, "Joiner", str(next(tables)["table"])) as bot:
            assert next(tables)["players"][1]["name"] == "Joiner"
            send(host, type="start")
            send(host, type="leave")  # a bot plays on in this seat
            assert_the_lowest_total_won(bot)


def test_it_says_why_it_cannot_play(server):
    with example_bot(server, "Lost", "999") as bot:
        assert ending_of(bot) == (1, "That table is not there any more.")


def test_it_imports_nothing_of_lobas():
    assert not re.search(r"(from|import) loba", EXAMPLE.read_text(encoding="utf-8"))
