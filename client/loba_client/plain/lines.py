"""Lines from a terminal, with completion and history, or from a pipe."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from loba_client.tasks import in_thread

_LINE_CHARS = 4096


class Lines(Protocol):
    async def read(self, *, secret: bool = False) -> str:
        """Raises `EOFError` at the end."""


@contextmanager
def open_lines(completions: Callable[[], list[str]]) -> Iterator[Lines]:
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from prompt_toolkit.patch_stdout import patch_stdout

        with patch_stdout():
            yield _Typed(completions)
    else:
        yield _Piped()


class _Typed:
    def __init__(self, completions: Callable[[], list[str]]) -> None:
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.shortcuts import CompleteStyle, PromptSession

        self._secrets: PromptSession[str] = PromptSession("> ", is_password=True)
        self._commands: PromptSession[str] = PromptSession(
            "> ",
            completer=WordCompleter(completions, ignore_case=True),
            complete_style=CompleteStyle.READLINE_LIKE,  # a menu would confuse a screen reader
        )

    async def read(self, *, secret: bool = False) -> str:
        try:
            return await (self._secrets if secret else self._commands).prompt_async()
        except KeyboardInterrupt:
            raise EOFError from None


class _Piped:
    def __init__(self) -> None:
        # Our own buffer: a thread left waiting on sys.stdin's would abort Python's exit.
        raw = io.FileIO(sys.stdin.fileno(), closefd=False)
        self._input = io.TextIOWrapper(io.BufferedReader(raw), sys.stdin.encoding, "replace")

    async def read(self, *, secret: bool = False) -> str:
        line = await in_thread(self._read_line)
        if not line:
            raise EOFError
        return line.strip("\ufeff\r\n")

    def _read_line(self) -> str:
        line = rest = self._input.readline(_LINE_CHARS)
        while rest and not rest.endswith("\n"):  # an overlong line's tail is no new command
            rest = self._input.readline(_LINE_CHARS)
        return line
