"""What the client remembers between runs. Trouble with the file never stops play."""

import json
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from loba_client.files import write_privately
from loba_client.model.session.settings import Preferences, Settings
from loba_client.texts import Phrase

VERSION = 1
_MAX_BYTES = 64 * 1024


class SettingsFile(Preferences):
    def __init__(self, path: Path, warn: Callable[[Phrase], None]) -> None:
        super().__init__()
        self._path = path
        self._warn = warn
        self._may_write = True
        self._stored: dict[str, Any] = {}
        self._read()
        self.now = msgspec.convert(self._stored, Settings)

    def for_this_run(self, **changes: object) -> None:
        super().remember(**changes)

    def remember(self, **changes: object) -> None:
        self.for_this_run(**changes)
        if self._may_write:
            self._read()  # another client may have written since
        if not self._may_write or changes.items() <= self._stored.items():
            return
        self._stored |= {"version": VERSION, **changes}
        try:
            # Replacing a file would succeed even where its owner has made it read-only.
            if self._path.exists() and not self._path.stat().st_mode & stat.S_IWUSR:
                raise PermissionError
            write_privately(self._path, json.dumps(self._stored, indent=2).encode() + b"\n")
        except OSError:
            self._give_up(Phrase("file.unwritable", path=str(self._path)))

    def _read(self) -> None:
        try:
            with self._path.open("rb") as file:
                stored = msgspec.convert(json.loads(file.read(_MAX_BYTES)), dict[str, Any])
            if isinstance(version := stored.get("version"), int) and version > VERSION:
                self._give_up(Phrase("file.newer", path=str(self._path)))
                return
            for choice in ("language", "order"):
                if isinstance(stored.get(choice), str):
                    stored[choice] = stored[choice].strip().lower()
            msgspec.convert(stored, Settings)
            self._stored = stored
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, msgspec.ValidationError, RecursionError) as error:
            self._give_up(Phrase("file.damaged", path=str(self._path), cause=str(error)))

    def _give_up(self, why: Phrase) -> None:
        self._may_write = False
        self._warn(why)
