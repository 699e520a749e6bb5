"""The tokens that return a player to a seat: one private file for each server and name."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from loba_client.files import write_privately
from loba_client.net.old_token_names import old_spelling
from loba_client.texts import Phrase
from loba_protocol.tokens import token_hash, token_proof


class TokenKeeper(Protocol):
    def load(self, server: str, name: str) -> str | None: ...

    def save(self, server: str, name: str, token: str) -> None: ...

    def proven(self, proof: object, server_ip: str, port: int) -> str | None: ...


class Tokens:
    def __init__(self, folder: Path, warn: Callable[[Phrase], None], *, solo: bool = False) -> None:
        self._folder = folder
        self._solo = solo  # its one player resumes the game under any name
        self._warn = warn
        self._inherited: str | None = None

    def load(self, server: str, name: str) -> str | None:
        # The first release kept one file for Ilia and Lila, so its token may be another player's.
        # It is tried only once the server says that the name is taken.
        self._inherited = _read(self._file(server, old_spelling(name)))
        return _read(self._path(server, name))

    def save(self, server: str, name: str, token: str) -> None:
        path = self._path(server, name)
        if token == (earlier := _read(path)):
            return
        try:
            if earlier:  # its server may only have moved, and `proven` then finds it
                write_privately(self._file("", earlier), earlier.encode())
            write_privately(path, token.encode())
        except OSError:
            self._warn(Phrase("file.unwritable", path=str(self._folder)))

    def proven(self, proof: object, server_ip: str, port: int) -> str | None:
        """The token that a server has shown it knows, though we met it at another address."""
        with suppress(OSError):
            for token in map(_read, self._folder.iterdir()):
                if token and token_proof(token_hash(token), server_ip, port) == proof:
                    return token
        return self._inherited if proof else None  # through a forwarded port, no proof fits

    def _path(self, server: str, name: str) -> Path:
        return self._file(server, "" if self._solo else f":{name.casefold()}")

    def _file(self, server: str, key: str) -> Path:
        return self._folder / token_hash(f"{server}/{key}")[:32]


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8")[:256] or None
    except (OSError, UnicodeError):
        return None
