"""Open tables and their moves, in the database."""

from collections import deque
from collections.abc import Iterator
from sqlite3 import Connection

import msgspec

from loba_common.moves import AnyMove
from loba_common.replay import replay_from
from loba_common.state import Game
from loba_server.storage.database import Database, to_json
from loba_server.tables import snapshots
from loba_server.tables.setup import TableSetup

_read_move = msgspec.json.Decoder(AnyMove).decode


class TableStore:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._last_table, self._last_game = db.last_id("tables"), db.last_id("games")

    def add_table(self, setup: TableSetup) -> int:
        self._last_table += 1
        insert = "INSERT INTO tables (id, setup) VALUES (?, ?)"
        self._db.write(insert, self._last_table, to_json(setup))
        return self._last_table

    def number_for_a_pad(self) -> int:
        """One that no table will have, since a tournament has both in one room."""
        self._last_table += 1
        self._db.write("INSERT INTO tables (id, setup) VALUES (?, '')", self._last_table)
        self.drop_table(self._last_table)
        return self._last_table

    def save_table(self, table: int, setup: TableSetup) -> None:
        self._db.write("UPDATE tables SET setup = ? WHERE id = ?", to_json(setup), table)

    def drop_table(self, table: int) -> None:
        self._db.write("DELETE FROM tables WHERE id = ?", table)

    def set_aside(self, table: int) -> None:
        """Stop loading a table, but keep all its rows for whoever wants to look into it."""
        self._db.write("UPDATE tables SET set_aside = 1 WHERE id = ?", table)

    def add_game(self, setup: TableSetup | None = None) -> int:
        """One with real cards has no deal."""
        self._last_game += 1
        self._db.write(
            "INSERT INTO games VALUES (?, ?)", self._last_game, to_json(setup and setup.deal)
        )
        return self._last_game

    def drop_game(self, game: int | None) -> None:
        self._db.write("DELETE FROM games WHERE id = ?", game)
        self._db.write("DELETE FROM moves WHERE game = ?", game)

    def add_move(
        self, table: int, game: int | None, seat: int, move: AnyMove, after: Game, credit: int
    ) -> None:
        """A move that ends a turn has a `credit`: 1 if the seat's owner made it, or else -1."""
        # The deal is seq 1, so move 0 leads to seq 2.
        self._db.write(
            "INSERT INTO moves VALUES (?, ?, ?, ?, ?)",
            game,
            after.seq - 2,
            seat,
            to_json(move),
            credit,
        )
        if after.seq % snapshots.EVERY_MOVES == 0:
            self._save_snapshot(table, after)

    def numbers(self) -> list[int]:
        """Like `load`, for the start only."""
        rows = self._db.at_rest.execute("SELECT id FROM tables WHERE NOT set_aside")
        return [number for (number,) in rows]

    def load(self, table: int) -> tuple[TableSetup, Game | None]:
        query = "SELECT setup, CAST(snapshot AS BLOB) FROM tables WHERE id = ?"
        stored, snapshot = self._db.at_rest.execute(query, (table,)).fetchone()
        setup = msgspec.json.decode(stored, type=TableSetup)
        if not setup.tournament and setup.host not in setup.players:
            raise ValueError("the host has no seat")
        if setup.game is None:
            return setup, None
        start = snapshots.latest_position(setup.deal, snapshot)
        moves = moves_of(self._db.at_rest, setup.game, start.seq - 1)
        (game,) = deque(replay_from(start, moves), maxlen=1)
        if game.seq - start.seq > snapshots.EVERY_MOVES:
            self._save_snapshot(table, game)
        return setup, game

    def credits(self, game: int | None) -> dict[int, int]:
        """By seat, of those that have had a turn."""
        query = "SELECT seat, sum(credit) FROM moves WHERE game = ? AND credit GROUP BY seat"
        return dict(self._db.at_rest.execute(query, (game,)).fetchall())

    def _save_snapshot(self, table: int, game: Game) -> None:
        update = "UPDATE tables SET snapshot = ? WHERE id = ?"
        self._db.write(update, snapshots.snapshot_of(game), table)


def moves_of(db: Connection, game: int, start: int = 0) -> Iterator[tuple[int, AnyMove]]:
    rows = db.execute(
        "SELECT number, seat, move FROM moves WHERE game = ? AND number >= ? ORDER BY number",
        (game, start),
    )
    for expected, (number, seat, move) in enumerate(rows, start):
        if number != expected:
            raise ValueError(f"move {expected} is missing")
        yield seat, _read_move(move)
