"""A private file for each token, by the server's key and the name; and which key was where."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from loba_client.files import write_privately
from loba_client.texts import Phrase
from loba_protocol.tokens import MOST_OLD_TOKENS, carried_over, token_hash


class TokenKeeper(Protocol):
    def load(self, key: str, name: str) -> str | None: ...

    def save(self, key: str, name: str, token: str) -> None: ...

    def forget(self, key: str, token: str) -> None: ...

    def old_ones(self, key: str) -> tuple[str, ...]: ...

    def key_at(self, address: str) -> str: ...

    def note_key(self, address: str, key: str) -> None: ...


class Tokens:
    """`servers` has a folder for each key. `tokens` has those from before TLS, by address, and
    those for servers that we start ourselves, by their data folder.
    """

    def __init__(
        self, folder: Path, warn: Callable[[Phrase], None], own: str = "", *, solo: bool = False
    ) -> None:
        self._servers, self._others = folder / "servers", folder / "tokens"
        self._own = own  # the data folder, if the server is ours
        self._solo = solo  # its one player resumes the game under any name
        self._warn = warn

    def load(self, key: str, name: str) -> str | None:
        return next(filter(None, map(_read, self._paths(key, name))), None)

    def save(self, key: str, name: str, token: str) -> None:
        for path in self._paths(key, name):
            self._write(path, token)

    def forget(self, key: str, token: str) -> None:
        for path in (*_files(self._servers / key), *_files(self._others)):
            if _read(path) == token:
                self._write(path, "")

    def old_ones(self, key: str) -> tuple[str, ...]:
        """The latest, each in the form that only this server can use."""
        tokens = dict.fromkeys(filter(None, map(_read, _files(self._others))))
        return tuple(carried_over(token_hash(each), key) for each in tokens)[:MOST_OLD_TOKENS]

    def key_at(self, address: str) -> str:
        return "" if self._own else _read(self._servers / _hashed(address)) or ""

    def note_key(self, address: str, key: str) -> None:
        if not self._own:  # whose port is any
            self._write(self._servers / _hashed(address), key)

    def _paths(self, key: str, name: str) -> Iterator[Path]:
        who = "" if self._solo else f":{name.casefold()}"
        if self._own:
            yield self._others / _hashed(f"{self._own}/{who}")
        yield self._servers / key / _hashed(who)

    def _write(self, path: Path, text: str) -> None:
        try:
            if text != _read(path):
                write_privately(path, text.encode())
        except OSError:
            self._warn(Phrase("file.unwritable", path=str(self._servers)))


def _hashed(text: str) -> str:
    return token_hash(text)[:32]


def _files(folder: Path) -> list[Path]:
    """The latest first."""
    with suppress(OSError):
        return sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime)
    return []


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8")[:256] or None
    except (OSError, UnicodeError):
        return None
