"""The name that goes with each token's hash."""

from contextlib import suppress
from sqlite3 import Connection

from loba_common.refusal import Refusal
from loba_server.storage.disk import Disk

TOKENS_A_NAME = 8

_ADD = "INSERT OR REPLACE INTO players (token_hash, name, issued) VALUES (?, ?, ?)"
_RENAME = "UPDATE players SET name = ? WHERE name = ? COLLATE NOCASE"
_PRUNE = """DELETE FROM players WHERE token_hash IN (SELECT token_hash FROM players
WHERE name = ? COLLATE NOCASE ORDER BY issued DESC LIMIT -1 OFFSET ?)"""


class Players:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._unfiled: dict[str, tuple[int, str]] = {}  # the entry and the name, oldest first
        self._renames: list[tuple[int, set[bytes], str]] = []  # the entry, the old names, the new

    def add(self, player: str, name: str) -> None:
        """The name's oldest tokens make way. None has a seat, or the name would not be free."""
        entry = self._disk.written + 1
        rows = (_ADD, (player, name, entry)), (_PRUNE, (name, TOKENS_A_NAME))
        self._disk.write(*rows, for_readers=False)
        self._unfiled.pop(player, None)
        self._unfiled[player] = entry, name
        while self._unfiled[oldest := next(iter(self._unfiled))][0] <= self._disk.filed:
            del self._unfiled[oldest]

    def rename(self, spellings: set[str], new: str) -> None:
        """SQLite ignores the case of ASCII letters only."""
        self._disk.write(*((_RENAME, (new, old)) for old in spellings))
        self._renames = [each for each in self._renames if each[0] > self._disk.filed]
        self._renames.append((self._disk.written, {old.encode().lower() for old in spellings}, new))

    async def name_of(self, player: str) -> str | None:
        entry, name = self._unfiled.get(player, (0, None))
        if entry <= self._disk.filed:
            name = await self._disk.read(_stored_name, player, fresh=False)
            entry = self._disk.filed
        if name is None:
            return None
        for at, spellings, new in self._renames:
            if at > entry and name.encode().lower() in spellings:
                name = new
        # Newer tokens may be about to push out this one, which could take a seat meanwhile.
        if any(
            other != player and at > self._disk.filed and same.lower() == name.lower()
            for other, (at, same) in self._unfiled.items()
        ):
            with suppress(Refusal):
                self.add(player, name)
        return name

    async def starting_with(self, start: str) -> str | None:
        unfiled = next((player for player in self._unfiled if player.startswith(start)), None)
        return unfiled or await self._disk.read(_stored_player, start, fresh=False)


def _stored_player(db: Connection, start: str) -> str | None:
    query = "SELECT token_hash FROM players WHERE token_hash BETWEEN ? AND ?"
    row = db.execute(query, (start, f"{start}g")).fetchone()
    return str(row[0]) if row else None


def _stored_name(db: Connection, player: str) -> str | None:
    row = db.execute("SELECT name FROM players WHERE token_hash = ?", (player,)).fetchone()
    return str(row[0]) if row else None
