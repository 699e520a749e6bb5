"""Players, open tables, moves and results. Whatever changes is stored before it is adopted.

To store something new, add a script to `schema.py`, and keep the thing itself in memory:

    rows = store.disk.db.execute("SELECT ...")           # load it, at the start only
    store.disk.write(("INSERT ...", (a, b)), ...)        # change it: all, or a `Refusal`
    await store.disk.read(query, ...)                    # ask what is not kept in memory
    store.with_result.append(rows_for)                   # store it in one step with each result
"""

import sqlite3
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from loba_common.moves import AddSeat, AnyMove
from loba_common.refusal import Refusal
from loba_common.replay import replay_from
from loba_common.state import Game
from loba_protocol.club import Games, PastGame, Standings
from loba_protocol.requests import ArchiveRequest
from loba_server.storage import archive, snapshots
from loba_server.storage.database import FILE_NAME, damaged, open_for_serving
from loba_server.storage.disk import Disk
from loba_server.storage.evenings import Evenings
from loba_server.storage.journal import Statement, to_json
from loba_server.storage.players import Players
from loba_server.storage.results import FinishedGame, outcome_of, result_rows
from loba_server.storage.table_record import TableRecord


@contextmanager
def open_store(folder: Path) -> Iterator["Store"]:
    """While it is used, `store.disk.run` must be running."""
    with open_for_serving(folder) as db, ExitStack() as stack:
        try:
            store = Store(stack.enter_context(closing(Disk(db, folder))))
        except sqlite3.Error:
            raise damaged(folder / FILE_NAME) from None
        yield store


class Store:
    """A method either does all that it says or, refusing with `storage`, nothing."""

    def __init__(self, disk: Disk) -> None:
        self.disk, db = disk, disk.db
        # These change nothing in memory, as the write may yet be refused.
        self.with_result: list[Callable[[FinishedGame, TableRecord], Iterable[Statement]]]
        self.with_result = [result_rows]
        self.on_result: list[Callable[[FinishedGame], None]] = []  # once it is stored
        self.players = Players(disk)
        self._evenings = Evenings(db)
        self._last_id = defaultdict[str, int](int, db.execute("SELECT * FROM sqlite_sequence"))
        self._restorable = [
            row[0] for row in db.execute("SELECT id FROM tables WHERE NOT set_aside")
        ]

    def add_table(self, record: TableRecord) -> int:
        table = self._last_id["tables"] + 1
        self._write(("INSERT INTO tables (id, setup) VALUES (?, ?)", (table, to_json(record))))
        self._last_id["tables"] = table
        return table

    def save_table(self, table: int, record: TableRecord) -> None:
        self._write(_saving(table, record))

    def start_game(self, table: int, record: TableRecord) -> TableRecord:
        game = self._last_id["games"] + 1
        started = replace(record, game=game)
        insert = "INSERT INTO games (id, setup) VALUES (?, ?)"
        self._write((insert, (game, to_json(record))), _saving(table, started))
        self._last_id["games"] = game
        return started

    def add_move(
        self, table: int, record: TableRecord, seat: int, move: AnyMove, after: Game
    ) -> None:
        # The deal is seq 1, so move 0 leads to seq 2.
        row = (record.game, after.seq - 2, seat, to_json(move))
        statements: list[Statement] = [("INSERT INTO moves VALUES (?, ?, ?, ?)", row)]
        if after.seq % snapshots.EVERY_MOVES == 0:
            statements.append(snapshots.saving(table, after))
        if seated := isinstance(move, AddSeat):
            statements.append(_saving(table, record))
        if after.winner is None:
            self.disk.write(*statements, promise=seated, for_readers=False)
            return
        assert record.game is not None
        # People may have come and gone since the start.
        statements.append(
            ("UPDATE games SET setup = ? WHERE id = ?", (to_json(record), record.game))
        )
        now = int(time.time())
        finished = FinishedGame(record.game, now, self._evenings.at(now), outcome_of(record, after))
        for rows_for in self.with_result:
            statements += rows_for(finished, record)
        self.disk.write(*statements)
        self._evenings.add(finished.evening, now)
        for listener in self.on_result:
            listener(finished)

    def drop_table(self, table: int, unfinished_game: int | None) -> None:
        self._write(("DELETE FROM tables WHERE id = ?", (table,)), *_dropping(unfinished_game))

    def drop_game(self, table: int, record: TableRecord, unfinished_game: int | None) -> None:
        """The table stays, with this record."""
        self._write(_saving(table, record), *_dropping(unfinished_game))

    def set_aside(self, table: int) -> None:
        """Stop loading a table, but keep all its rows for whoever wants to look into it."""
        self._write(("UPDATE tables SET set_aside = 1 WHERE id = ?", (table,)))

    def open_tables(self) -> list[int]:
        """Those that were open at the start."""
        return self._restorable

    def load_table(self, table: int) -> tuple[TableRecord, Game | None]:
        """For the start only, since it waits for the disk."""
        query = "SELECT setup, CAST(snapshot AS BLOB) FROM tables WHERE id = ?"
        stored, snapshot = self.disk.db.execute(query, (table,)).fetchone()
        record = msgspec.json.decode(stored, type=TableRecord)
        if record.host and record.host not in record.humans:
            raise ValueError("the host has no seat")
        if record.game is None:
            return record, None
        start = snapshots.latest_position(record, snapshot)
        moves = archive.moves_of(self.disk.db, record.game, start.seq - 1)
        (game,) = deque(replay_from(start, moves), maxlen=1)
        if game.seq - start.seq > snapshots.EVERY_MOVES:
            with suppress(Refusal):
                self.disk.write(snapshots.saving(table, game), promise=False, for_readers=False)
        return record, game

    def tonight(self) -> int:
        """The number of the evening to which a game that ended now would belong."""
        return self._evenings.at(int(time.time()))

    async def answer(self, request: ArchiveRequest) -> Standings | Games | PastGame:
        return await self.disk.read(archive.answer, request, self.tonight())

    def _write(self, *statements: Statement) -> None:
        self.disk.write(*statements, for_readers=False)


def _dropping(game: int | None) -> Iterator[Statement]:
    yield "DELETE FROM games WHERE id = ?", (game,)
    yield "DELETE FROM moves WHERE game = ?", (game,)


def _saving(table: int, record: TableRecord) -> Statement:
    return "UPDATE tables SET setup = ? WHERE id = ?", (to_json(record), table)
