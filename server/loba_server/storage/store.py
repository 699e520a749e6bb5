"""Players, open tables and their moves. Whatever changes is written here first."""

import logging
import math
import sqlite3
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from loba_common.moves import Move
from loba_common.refusal import Refusal
from loba_common.replay import replay
from loba_common.state import Game
from loba_server.storage.archive import moves_of
from loba_server.storage.results import add_result, to_json
from loba_server.storage.table_record import TableRecord

log = logging.getLogger(__name__)

_COMPLAIN_EVERY_SECONDS = 60


class Store:
    """A method either does all that it says or, refusing with `storage`, nothing."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._quiet_until = -math.inf

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._db:
                self._db.execute("BEGIN")
                yield self._db
        except sqlite3.Error as error:
            raise self._refusal(error) from None

    def _refusal(self, error: sqlite3.Error) -> Refusal:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _COMPLAIN_EVERY_SECONDS
            log.error("Cannot use the database: %s. Games wait until that is put right.", error)
        return Refusal("storage")

    def add_player(self, player: str, name: str) -> None:
        with self.transaction() as db:
            db.execute("INSERT INTO players VALUES (?, ?)", (player, name))

    def player_name(self, player: str) -> str | None:
        with self.transaction() as db:
            row = db.execute("SELECT name FROM players WHERE token_hash = ?", (player,)).fetchone()
        return str(row[0]) if row else None

    def add_table(self, record: TableRecord) -> int:
        with self.transaction() as db:
            return _inserted(db, "tables", record)

    def save_table(self, table: int, record: TableRecord) -> None:
        with self.transaction() as db:
            _update(db, table, record)

    def start_game(self, table: int, record: TableRecord) -> TableRecord:
        with self.transaction() as db:
            started = replace(record, game=_inserted(db, "games", record))
            _update(db, table, started)
        return started

    def add_move(self, record: TableRecord, seat: int, move: Move, after: Game) -> None:
        insert = "INSERT INTO moves VALUES (?, ?, ?, ?)"
        # The deal is seq 1, so move 0 leads to seq 2.
        row = (record.game, after.seq - 2, seat, to_json(move))
        if after.winner is not None:
            with self.transaction() as db:
                db.execute(insert, row)
                add_result(db, record, after, int(time.time()))
            return
        try:
            self._db.execute(insert, row)
        except sqlite3.Error as error:
            raise self._refusal(error) from None

    def drop_table(self, table: int, unfinished_game: int | None) -> None:
        with self.transaction() as db:
            db.execute("DELETE FROM tables WHERE id = ?", (table,))
            db.execute("DELETE FROM games WHERE id = ?", (unfinished_game,))
            db.execute("DELETE FROM moves WHERE game = ?", (unfinished_game,))

    def set_aside(self, table: int) -> None:
        """Stop loading a table, but keep all its rows for whoever wants to look into it."""
        with self.transaction() as db:
            db.execute("UPDATE tables SET set_aside = 1 WHERE id = ?", (table,))

    def open_tables(self) -> list[int]:
        with self.transaction() as db:
            return [row[0] for row in db.execute("SELECT id FROM tables WHERE NOT set_aside")]

    def load_table(self, table: int) -> tuple[TableRecord, Game | None]:
        with self.transaction() as db:
            (stored,) = db.execute("SELECT setup FROM tables WHERE id = ?", (table,)).fetchone()
            record = msgspec.json.decode(stored, type=TableRecord)
            if record.host not in record.humans:
                raise ValueError("the host has no seat")
            if record.game is None:
                return record, None
            games = replay(record.rules, len(record.chairs), record.seed, moves_of(db, record.game))
            return record, deque(games, maxlen=1)[0]


def _inserted(db: sqlite3.Connection, into: str, record: TableRecord) -> int:
    row_id = db.execute(f"INSERT INTO {into} (setup) VALUES (?)", (to_json(record),)).lastrowid
    assert row_id is not None
    return row_id


def _update(db: sqlite3.Connection, table: int, record: TableRecord) -> None:
    db.execute("UPDATE tables SET setup = ? WHERE id = ?", (to_json(record), table))
