"""Start a helper process, which the server alone stops."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import trio

NICENESS = 10


async def start_child(command: Sequence[str], *, low_priority: bool = False) -> trio.Process:
    """Its errors come with its output. Ctrl-C at the server's terminal does not reach it."""
    start = partial(
        trio.lowlevel.open_process,
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # The server may run from a checkout that is not installed.
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"},
    )
    if sys.platform == "win32":
        # Windows sends Ctrl-C to all that share a console, so the child gets a hidden one.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if low_priority else 0
        return await start(creationflags=flags | priority)
    # In a session of its own, Linux would give it an equal share of the CPU, however nice it was.
    child = await start(process_group=0)
    if low_priority:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, max(NICENESS, os.nice(0)))
    return child
