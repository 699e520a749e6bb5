"""Where the client keeps things, and how it writes them."""

import os
from pathlib import Path

import platformdirs


def config_folder() -> Path:
    return platformdirs.user_config_path("loba", appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path("loba", appauthor=False)


def write_privately(path: Path, content: bytes) -> None:
    """Replace the file in one step, with one that only this user can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
