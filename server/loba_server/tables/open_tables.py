"""Every open table: opening, finding and closing them, and who holds a seat at which."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import trio

from loba_common.refusal import Refusal
from loba_common.state import Game
from loba_protocol.tables import WhyLeft
from loba_server import limits
from loba_server.storage.store import Store
from loba_server.storage.table_record import TableRecord
from loba_server.tables.autopilot import Autopilot
from loba_server.tables.by_name import ByName
from loba_server.tables.table import Table
from loba_server.tables.user import User

log = logging.getLogger(__name__)


class OpenTables:
    def __init__(
        self, store: Store, new_pilot: Callable[[Table], Autopilot], nursery: trio.Nursery
    ) -> None:
        self.by_number: dict[int, Table] = {}
        self.seats: ByName[tuple[Table, str]] = ByName()  # the table and the player
        # Whoever wants to know adds a function.
        self.on_change: list[Callable[[Table], None]] = []
        self.on_finish: list[Callable[[Table], None]] = []
        self.on_close: list[Callable[[Table, WhyLeft], None]] = []

        self._store = store
        self._new_pilot = new_pilot
        self._nursery = nursery
        self._pilots: dict[Table, Autopilot] = {}
        self._names_at: dict[Table, list[str]] = {}

    def restore(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            try:
                record, game = self._store.load_table(number)
            except Exception as error:
                log.warning("Table %d is damaged (%r). It is kept, but set aside.", number, error)
                with suppress(Refusal):
                    self._store.set_aside(number)
            else:
                self._run(number, record, game)

    def open(self, record: TableRecord, opener: User | None = None) -> Table:
        tables = self.by_number.values()
        if opener and not opener.local:
            own = [table for table in tables if table.opened_from == opener.address]
            if len(own) >= limits.TABLES_AN_ADDRESS and not self._make_room(own):
                raise Refusal("too_many_own_tables", most=limits.TABLES_AN_ADDRESS)
        if len(tables) >= limits.TABLES and not self._make_room(tables):
            raise Refusal("too_many_tables", most=limits.TABLES)
        table = self._run(self._store.add_table(record), record, None)
        table.opened_from = opener.address if opener else ""
        return table

    def find(self, number: int) -> Table:
        if number not in self.by_number:
            raise Refusal("no_such_table")
        return self.by_number[number]

    def clear_away(
        self, table: Table, first: Callable[[], None] = lambda: None, *, settling: bool = True
    ) -> None:
        """Deletes an unfinished game, unless it is worth settling.

        `first` is called once that is sure, before anyone hears.
        """
        if settling and table.worth_settling:
            table.stop()
        self._store.drop_table(table.number, table.record.game if table.playing else None)
        log.info("Table %d is cleared away", table.number)
        first()
        self._close(table, "closed")

    @contextmanager
    def guarding(self, table: Table, *, refusing: bool = False) -> Iterator[None]:
        """A bug met inside closes this table alone, and refuses the request if `refusing`."""
        try:
            yield
        except Refusal:
            raise
        except Exception:
            self._abandon_broken(table)
            if refusing:
                raise Refusal("internal") from None

    def _abandon_broken(self, table: Table) -> None:
        log.exception("Table %d hit a bug. It is closed, and its game set aside.", table.number)
        with suppress(Refusal):
            self._store.set_aside(table.number)
        self._close(table, "broken")

    def _make_room(self, tables: Iterable[Table]) -> bool:
        """Clear away the abandoned table that will be missed least, unless a score hangs on it."""
        abandoned = [
            table
            for table in tables
            if table.paused_at is not None
            and not table.record.kept
            and not (table.playing and table.game and table.game.sheet)
        ]
        left_by = Counter(table.opened_from for table in abandoned)

        def worth(table: Table) -> tuple[int, int, int]:
            moves = table.game.seq if table.game and table.playing else 0
            return -left_by[table.opened_from], len(table.seat_of), moves

        if abandoned:
            self.clear_away(min(abandoned, key=worth))
        return bool(abandoned)

    def _run(self, number: int, record: TableRecord, game: Game | None) -> Table:
        table = self.by_number[number] = Table(number, record, game, self._store)
        pilot = self._pilots[table] = self._new_pilot(table)
        table.on_move = pilot.rearm
        table.on_change = partial(self._changed, table)
        table.on_finish = partial(self._finished, table)
        self._changed(table)
        self._nursery.start_soon(self._fly, table, pilot)
        return table

    async def _fly(self, table: Table, pilot: Autopilot) -> None:
        try:
            with pilot.lifetime:
                await pilot.run(partial(self.clear_away, table))
        except Exception:
            self._abandon_broken(table)

    def _changed(self, table: Table) -> None:
        if table.closed:  # by a listener
            return
        self._free_names(table)
        names = table.record.names
        seated = {
            names[seat]: (table, player)
            for player, seat in table.seat_of.items()
            if player in table.users or not table.record.kept  # its players are free meanwhile
        }
        self.seats.update(seated)
        self._names_at[table] = list(seated)
        self._pilots[table].rearm()
        for listener in self.on_change:
            listener(table)

    def _finished(self, table: Table) -> None:
        for listener in self.on_finish:
            listener(table)

    def _free_names(self, table: Table) -> None:
        for name in self._names_at.pop(table, ()):
            with suppress(KeyError):
                if self.seats[name][0] is table:
                    del self.seats[name]

    def _close(self, table: Table, why: WhyLeft) -> None:
        if self.by_number.pop(table.number, None):
            table.closed = True
            self._pilots.pop(table).lifetime.cancel()
            self._free_names(table)
            for listener in self.on_close:
                listener(table, why)
