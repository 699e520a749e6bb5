"""A helper process, which is spoken to in lines, and which the server alone stops."""

import logging
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

import trio
from msgspec import json

from loba_protocol.text import clean
from loba_server.child_answers import ANSWER_MARK

log = logging.getLogger(__name__)

_LOGGED_CHARS = 4096


class Child:
    """A line of its output is an answer if it has the mark. Any other goes to the log."""

    def __init__(self, name: str, process: trio.Process) -> None:
        assert process.stdio
        self.process = process
        self.quiet = False  # its complaints have been logged before
        self._name, self._pipes = name, process.stdio
        self._unread = b""

    @classmethod
    async def start(cls, name: str, command: Sequence[str], niceness: int = 0) -> Self:
        """Ctrl-C at the server's terminal does not reach it."""
        apart: dict[str, Any]
        if sys.platform == "win32":
            # Windows sends Ctrl-C to all that share a console, so the child gets a hidden one.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
            priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS if niceness else 0
            apart = {"creationflags": flags | priority}
        else:
            # In a session of its own, Linux would give it an equal share of the CPU, however nice.
            apart = {"process_group": 0}
        # The server may run from a checkout that is not installed.
        ours = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "utf-8"}
        process = await trio.lowlevel.open_process(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | ours,
            **apart,
        )
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, max(niceness, os.nice(0)))
        return cls(name, process)

    async def send(self, message: object) -> None:
        with suppress(trio.BrokenResourceError):  # it has died, and its last words will say why
            await self._pipes.send_all(json.encode(message) + b"\n")

    async def answer(self, mark: bytes = ANSWER_MARK) -> bytes:
        """What follows the next mark. Raises `ChildProcessError` if it ends without one."""
        while True:
            while b"\n" not in self._unread:
                if not (more := await self._pipes.receive_some()):
                    raise ChildProcessError(f"{self._name} has ended")
                self._unread += more
            line, _, self._unread = self._unread.partition(b"\n")
            if line.startswith(mark):
                return line.removeprefix(mark)
            if not self.quiet:
                complaint = clean(line[:_LOGGED_CHARS].decode(errors="replace"))
                log.warning("%s: %s", self._name, complaint.rstrip())

    async def stop(self, patience: float = 0) -> None:
        """For so many seconds it may end by itself, as its input closes."""
        with trio.CancelScope(shield=True):
            await self._pipes.aclose()
            with trio.move_on_after(patience):
                await self.process.wait()
            self.process.kill()
            await self.process.wait()
