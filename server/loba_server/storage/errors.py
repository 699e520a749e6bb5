"""What the host is told when the data cannot be used."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from loba_server.config import HostError


class DamagedError(HostError):
    pass


def damaged(path: Path) -> HostError:
    return DamagedError(
        f"{path} is damaged. Use `loba-server restore`, or move it away to start anew."
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise HostError(
            f"Cannot use {path.parent}: {cause}. It must be a writable folder on a disk with "
            "free space; choose another with --data."
        ) from None
    except sqlite3.DatabaseError:
        raise damaged(path) from None
