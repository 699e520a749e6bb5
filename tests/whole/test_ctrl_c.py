"""Ctrl-C at a terminal reaches the program that runs there, and none of its children."""

import subprocess
import sys

import pytest

from tests.support.real_server import PATIENCE_SECONDS, environment

# An ordinary child shows that the key was pressed, and that it would have been felt.
PRESS = """
import asyncio, ctypes, os, signal, subprocess, sys

WAIT = "import time; print(flush=True); [time.sleep(0.05) for _ in range(1200)]"

def press_ctrl_c():
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    signal.signal(signal.SIGINT, lambda *_: None)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, "-c", WAIT], **pipes) as ordinary:
        ordinary.stdout.readline()
        if sys.platform == "win32":
            ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
        else:
            os.killpg(0, signal.SIGINT)
        assert b"KeyboardInterrupt" in ordinary.stdout.read()
"""
THE_CLIENTS_SERVER = """
from loba_client.launch.child import child_server
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_protocol.people import Hello

async def main():
    async with child_server(["--host=127.0.0.1", "--port=0", "--data", sys.argv[1]], None) as child:
        press_ctrl_c()
        link, answer = await Link.dial(Address("127.0.0.1", child.port), lambda _: Hello(1, "Ana"))
        assert answer.name == "Ana"
        link.close()

asyncio.run(main())
"""
THE_SERVERS_HELPER = """
import trio
from loba_server.children import Child

async def main():
    child = await Child.start("Echo", [sys.executable, "-uc", "print('>'); print('>', input())"])
    await child.answer(b">")
    press_ctrl_c()
    await child.send("alive")
    assert b"alive" in await child.answer(b">")
    assert await child.process.wait() == 0

trio.run(main)
"""


@pytest.mark.parametrize(
    "parent", [THE_CLIENTS_SERVER, THE_SERVERS_HELPER], ids=["server", "helper"]
)
def test_a_child_outlives_ctrl_c(tmp_path, parent):
    # In a session or console of its own, so that the key reaches nothing else.
    done = subprocess.run(
        [sys.executable, "-c", PRESS + parent, tmp_path],
        input=b"",
        capture_output=True,
        env=environment(),
        timeout=PATIENCE_SECONDS,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert done.returncode == 0, done.stderr.decode()
