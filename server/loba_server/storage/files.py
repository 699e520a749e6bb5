"""Write a private file whole or not at all, and see it onto the disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    handle, draft = mkstemp(".new", f".{path.name}.", path.parent)
    try:
        with open(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def write_whole(path: Path, content: bytes) -> None:
    with writing_whole(path) as file:
        file.write(content)


def sync_folder(folder: Path) -> None:
    if os.name != "nt":
        os.fsync(handle := os.open(folder, os.O_RDONLY))
        os.close(handle)
