"""Rename a player in the stored results, or merge two players' records."""

from collections.abc import Callable, Iterable, Iterator
from sqlite3 import Connection

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS
from loba_protocol.text import likeness
from loba_server.storage import archive
from loba_server.storage.journal import Statement
from loba_server.storage.store import Store
from loba_server.tables.open_tables import OpenTables

_MERGE_STANDINGS = """INSERT INTO standings
SELECT evening, ?, ?, games, wins, hands, points, chips FROM standings WHERE player = ?
ON CONFLICT (evening, player) DO UPDATE SET games = games + excluded.games,
wins = wins + excluded.wins, hands = hands + excluded.hands, points = points + excluded.points,
chips = chips + excluded.chips"""

# A damaged document is left as it is.
_IN_DOCUMENT = """UPDATE {0} SET {1} = json_set({1}, ?, ?)
WHERE CASE WHEN json_valid({1}) THEN json_extract({1}, ?) = ? END"""


class Records:
    def __init__(self, store: Store, tables: OpenTables) -> None:
        # Each is given the old name and the new: first for what to store, then once it is stored.
        self.with_rename: list[Callable[[str, str], Iterable[Statement]]] = []
        self.on_rename: list[Callable[[str, str], None]] = []
        # For what is only in the database. These run in its thread.
        self.in_archive: list[Callable[[Connection, str, str], list[Statement]]] = []
        self._disk = store.disk
        self._tables = tables

    async def rename(self, old: str, new: str, *, merge: bool) -> set[str]:
        """Gives the ways in which the old name was spelt."""
        self._check_idle(old)
        spellings, taken = await self._disk.read(_look_up, old, new)
        if taken and not merge:
            raise Refusal("record_exists", name=new)
        statements = [*_in_standings(old, new), *_in_games(spellings, new)]
        for query in self.in_archive:
            statements += await self._disk.read(query, old, new)
        self._check_idle(old)
        for rows_for in self.with_rename:
            statements += rows_for(old, new)
        self._disk.write(*statements)
        for listener in self.on_rename:
            listener(old, new)
        return spellings

    def _check_idle(self, name: str) -> None:
        for table in self._tables.by_number.values():
            over = table.status == "finished"
            seats = table.seat_of.values() if over else range(len(table.record.chairs))
            if likeness(name) in (likeness(table.record.names[seat]) for seat in seats):
                raise Refusal("name_at_table", name=name, table=table.number)


def _look_up(db: Connection, old: str, new: str) -> tuple[set[str], bool]:
    """How the old name is spelt in the stored games, and whether the new one has a record."""
    spellings, taken = set[str](), False
    for finished in archive.finished_games(db):
        names = {
            each.name.casefold(): each.name for each in finished.outcome.players if not each.bot
        }
        other = new.casefold() in names and new.casefold() != old.casefold()
        taken |= other
        if old.casefold() in names:
            if other:
                raise Refusal("played_together", name=old, to=new)
            spellings.add(names[old.casefold()])
    if not spellings:
        raise Refusal("no_such_record", name=old)
    return spellings, taken


def _in_standings(old: str, new: str) -> Iterator[Statement]:
    if old.casefold() != new.casefold():
        yield _MERGE_STANDINGS, (new.casefold(), new, old.casefold())
        yield "DELETE FROM standings WHERE player = ?", (old.casefold(),)
    yield "UPDATE standings SET name = ? WHERE player = ?", (new, new.casefold())


def _in_games(spellings: set[str], new: str) -> Iterator[Statement]:
    for old in spellings:
        yield "UPDATE debts SET payer = ? WHERE payer = ? AND paid", (new, old)
        yield "UPDATE debts SET payee = ? WHERE payee = ? AND paid", (new, old)
        for table, column, field in (
            ("results", "outcome", "players"),
            ("games", "setup", "chairs"),
        ):
            for seat in range(MAX_SEATS):
                path = f"$.{field}[{seat}].name"
                yield _IN_DOCUMENT.format(table, column), (path, new, path, old)
