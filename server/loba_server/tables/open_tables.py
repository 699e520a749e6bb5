"""Every open table: opening, finding and closing them, and who holds a seat at which."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import trio

from loba_common.refusal import Refusal
from loba_common.state import Game
from loba_protocol.messages import WhyLeft
from loba_protocol.text import likeness
from loba_server import limits
from loba_server.storage.store import Store
from loba_server.storage.table_record import TableRecord
from loba_server.tables.autopilot import Autopilot
from loba_server.tables.table import Table

log = logging.getLogger(__name__)


class OpenTables:
    def __init__(
        self, store: Store, new_pilot: Callable[[Table], Autopilot], nursery: trio.Nursery
    ) -> None:
        self.by_number: dict[int, Table] = {}
        # The table and the player, by the likeness of a name, which only one at a time may hold.
        self.seats: dict[str, tuple[Table, str]] = {}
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

    def open(self, record: TableRecord) -> Table:
        if len(self.by_number) >= limits.TABLES:
            raise Refusal("too_many_tables", most=limits.TABLES)
        return self._run(self._store.add_table(record), record, None)

    def find(self, number: int) -> Table:
        if number not in self.by_number:
            raise Refusal("no_such_table")
        return self.by_number[number]

    def clear_away(self, table: Table, first: Callable[[], None] = lambda: None) -> None:
        """Deletes an unfinished game. `first` is called once that is sure, before anyone hears."""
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
        if table not in self._pilots:  # a listener has closed it
            return
        self._free_names(table)
        names = table.record.names
        seated = {likeness(names[seat]): (table, player) for player, seat in table.seat_of.items()}
        self.seats |= seated
        self._names_at[table] = list(seated)
        self._pilots[table].rearm()
        for listener in self.on_change:
            listener(table)

    def _finished(self, table: Table) -> None:
        for listener in self.on_finish:
            listener(table)

    def _free_names(self, table: Table) -> None:
        for name in self._names_at.pop(table, ()):
            if name in self.seats and self.seats[name][0] is table:
                del self.seats[name]

    def _close(self, table: Table, why: WhyLeft) -> None:
        if self.by_number.pop(table.number, None):
            self._pilots.pop(table).lifetime.cancel()
            self._free_names(table)
            for listener in self.on_close:
                listener(table, why)
