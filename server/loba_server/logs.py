"""A log that the server never waits for: a paused terminal loses lines, not the game."""

import logging
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

FILE_NAME = "server.log"

_FILE_BYTES = 1024 * 1024
_LINES_WAITING = 1000
_LAST_LINES_SECONDS = 1


class _Enqueue(logging.Handler):
    def __init__(self, lines: "queue.Queue[str]") -> None:
        super().__init__()
        self._lines = lines

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(self.format(record) + "\n")


def _write(lines: "queue.Queue[str]") -> None:
    # Unbuffered: a thread stuck holding the lock of sys.stderr would keep Python from exiting.
    with suppress(OSError), open(sys.stderr.fileno(), "wb", buffering=0, closefd=False) as out:
        while line := lines.get():
            out.write(line.encode(sys.stderr.encoding, "replace"))


def _append(lines: "queue.Queue[str]", path: Path) -> None:
    while line := lines.get():
        with suppress(OSError):
            with path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(line)
            if path.stat().st_size > _FILE_BYTES:
                path.replace(path.with_suffix(".old.log"))


@contextmanager
def logging_to(folder: Path | None) -> Iterator[None]:
    """To a file in the folder, or else to standard error."""
    lines: queue.Queue[str] = queue.Queue(_LINES_WAITING)
    logging.basicConfig(
        level=logging.INFO,
        format="%(asctime)s  %(message)s",
        datefmt="%Y-%m-%d %H:%M:%S" if folder else "%H:%M:%S",
        handlers=[_Enqueue(lines)],
    )
    write = partial(_append, lines, folder / FILE_NAME) if folder else partial(_write, lines)
    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    try:
        yield
    finally:
        with suppress(queue.Full):
            lines.put_nowait("")
        writer.join(_LAST_LINES_SECONDS)
