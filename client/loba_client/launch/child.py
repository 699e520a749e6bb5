"""Run `loba-server` as a child that ends whenever this client does."""

import asyncio
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import IO, NamedTuple

from loba_client.tasks import in_thread
from loba_client.texts import Phrase, ProblemError
from loba_protocol import CHILD_READY, ORGANIZER_VARIABLE, PASSWORD_VARIABLE

_STOP_SECONDS = 5

# Windows has no sessions, and sends Ctrl-C to all that share a console.
_OWN_CONSOLE = 0
if sys.platform == "win32":
    _OWN_CONSOLE = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW


class ChildServer(NamedTuple):
    process: "subprocess.Popen[bytes]"
    port: int

    async def watch(self) -> None:
        """Raises `ProblemError` if the server ends before we do."""
        await in_thread(self.process.wait)
        raise ProblemError(Phrase("problem.child_ended"))


@asynccontextmanager
async def child_server(
    flags: Sequence[str], password: str | None, organizer: str | None = None
) -> AsyncIterator[ChildServer]:
    """The server stops when its input closes, even if we are killed."""
    child = subprocess.Popen(
        # -P: a folder called `trio` or `loba_server` where the player stands is not ours.
        [sys.executable, "-P", "-m", "loba_server", "--child", *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ
        | {
            PASSWORD_VARIABLE: password or "",
            ORGANIZER_VARIABLE: organizer or "",
            "PYTHONIOENCODING": "utf-8",
        },
        start_new_session=True,
        creationflags=_OWN_CONSOLE,
    )
    assert child.stdin and child.stdout
    try:
        yield ChildServer(child, await asyncio.to_thread(_await_port, child.stdout))
    finally:
        child.stdin.close()
        try:
            child.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()


def _await_port(output: IO[bytes]) -> int:
    line = ""
    with output:  # the log after it has no reader, and the server drops it
        for raw in output:
            line = raw.decode(errors="replace").strip()
            if line.startswith(CHILD_READY):
                return int(line.split()[1])
    raise ProblemError(Phrase("problem.child", cause=line))
