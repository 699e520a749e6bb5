"""The real `loba-client` in a process of its own, on a pseudo-terminal."""

import asyncio
import codecs
import os
import subprocess
import sys

import pytest

from tests.support.display import PATIENCE_SECONDS, Display
from tests.support.real_server import environment

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
COMMAND = (sys.executable, "-m", "loba_client")


class PtyClient(Display):
    def __init__(self, *flags, command=COMMAND, **variables):
        super().__init__()
        self._command = [*command, *flags]
        self._variables = {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"} | variables
        self._decode = codecs.getincrementaldecoder("utf-8")().decode

    async def __aenter__(self):
        self._ours, self._theirs = os.openpty()
        termios.tcsetwinsize(self._theirs, (self.screen.lines, self.screen.columns))
        self._modes = termios.tcgetattr(self._theirs)
        self.process = subprocess.Popen(
            self._command,
            stdin=self._theirs,
            stdout=self._theirs,
            stderr=self._theirs,
            env=environment() | self._variables,
            start_new_session=True,
        )
        asyncio.get_running_loop().add_reader(self._ours, self._read)
        return self

    async def __aexit__(self, *_):
        self.process.kill()
        self.process.wait()
        asyncio.get_running_loop().remove_reader(self._ours)
        os.close(self._ours)
        os.close(self._theirs)

    async def type(self, text):
        os.write(self._ours, text.encode())

    async def exit_status(self):
        return await asyncio.to_thread(self.process.wait, PATIENCE_SECONDS)

    async def left_the_terminal_as_it_was(self):
        await self.until(lambda: self.raw.rfind("\x1b[?1049l") >= self.raw.rfind("\x1b[?1049h"))
        return termios.tcgetattr(self._theirs) == self._modes

    def _read(self):
        self.write(self._decode(os.read(self._ours, 65536)))
