"""A log that the server never waits for: a paused terminal loses lines, not the game."""

import logging
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler, RotatingFileHandler
from pathlib import Path

from loba_protocol.text import in_a_sentence

FILE_NAME = "server.log"
FILE_BYTES = 1024 * 1024
_LINES_WAITING = 1000
_LAST_LINES_SECONDS = 1


@contextmanager
def logging_to(folder: Path | None) -> Iterator[None]:
    """To a file in the folder, or else to standard error."""
    lines: queue.Queue[logging.LogRecord | None] = queue.Queue(_LINES_WAITING)
    logging.raiseExceptions = False  # a full queue or disk is not worth a traceback
    logging.basicConfig(
        level=logging.INFO,
        format="%(asctime)s  %(message)s",
        datefmt="%Y-%m-%d %H:%M:%S" if folder else "%H:%M:%S",
        handlers=[QueueHandler(lines)],
    )
    logging.root.handlers[0].addFilter(_keep_names_in_place)
    write = _to_terminal
    if folder:
        path = folder / FILE_NAME
        write = RotatingFileHandler(path, "a", FILE_BYTES, 1, "utf-8", True, "replace").emit

    def write_all() -> None:
        while line := lines.get():
            write(line)

    # Unlike a QueueListener, it can be left behind at the stop.
    writer = threading.Thread(target=write_all, daemon=True)
    writer.start()
    try:
        yield
    finally:
        with suppress(queue.Full):
            lines.put_nowait(None)
        writer.join(_LAST_LINES_SECONDS)


def _keep_names_in_place(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(in_a_sentence(a) if isinstance(a, str) else a for a in record.args)
    return True


def _to_terminal(record: logging.LogRecord) -> None:
    # Unbuffered: a thread stuck holding the lock of sys.stderr would keep Python from exiting.
    with suppress(OSError), open(sys.stderr.fileno(), "wb", buffering=0, closefd=False) as out:
        out.write(f"{record.msg}\n".encode(sys.stderr.encoding, "replace"))
