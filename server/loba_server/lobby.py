"""Who is on the server and where: the lobby and the tables, and going between them."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, TypeAlias

import trio

from loba_common.refusal import Refusal
from loba_common.state import Game
from loba_protocol.messages import Left, Presence, TableListed, TableRow, Tables, TableUnlisted
from loba_protocol.requests import Create
from loba_protocol.text import likeness
from loba_server import limits, seating
from loba_server.autopilot import Autopilot
from loba_server.bots.thinkers import Thinkers
from loba_server.config import Config
from loba_server.guest import Guest, broadcast
from loba_server.setup import Setup
from loba_server.store import Store
from loba_server.table import Table

log = logging.getLogger(__name__)

Why: TypeAlias = Literal["left", "removed", "closed", "broken"]


class Lobby:
    def __init__(
        self, config: Config, store: Store, thinkers: Thinkers, nursery: trio.Nursery
    ) -> None:
        self.config = config
        self.store = store
        self.thinkers = thinkers
        self.tables: dict[int, Table] = {}
        # Both by the likeness of a name, which only one player at a time may hold.
        self.online: dict[str, Guest] = {}
        self.seats: dict[str, tuple[Table, str]] = {}

        self._nursery = nursery
        self._table_of: dict[Guest, Table] = {}
        self._standing_about: dict[Guest, None] = {}  # in order of arrival
        self._followers: set[Guest] = set()
        self._rows: dict[int, TableRow] = {}
        self._seated_at: dict[int, list[str]] = {}
        self._pilots: dict[int, trio.CancelScope] = {}

    def restore(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            try:
                setup, game = self.store.load_table(number)
            except Exception as error:
                log.warning("Table %d is damaged (%r). It is kept, but set aside.", number, error)
                with suppress(Refusal):
                    self.store.set_aside(number)
            else:
                self._open(number, setup, game)

    def table_of(self, guest: Guest) -> Table | None:
        return self._table_of.get(guest)

    def company_of(self, guest: Guest) -> Iterable[Guest]:
        table = self.table_of(guest)
        return table.guests.values() if table else self._standing_about

    def arrive(self, guest: Guest) -> None:
        """Put a guest in the lobby, or back in their seat."""
        self.online[guest.likeness] = guest
        if guest.likeness in self.seats:
            self._enter(guest, self.seats[guest.likeness][0])
        else:
            self._enter_lobby(guest)

    def depart(self, guest: Guest, *, coming_back: bool = False) -> None:
        """The guest's link is gone; their seat is kept."""
        if self.online.get(guest.likeness) is not guest:
            return
        del self.online[guest.likeness]
        self._leave_lobby(guest)
        table = self._table_of.pop(guest, None)
        # A seat whose link is only being replaced is never shown as away.
        if table and not (coming_back and guest.player in table.seat_of):
            with self.guarding(table):
                table.release(guest)

    def listing(self, guest: Guest, *, follow: bool) -> Tables:
        if follow and guest in self._standing_about:
            self._followers.add(guest)
        people = tuple(other.name for other in self._standing_about)
        return Tables(tuple(self._rows.values()), people)

    def create(self, guest: Guest, request: Create) -> None:
        self._check_in_lobby(guest)
        setup = seating.opened(request, self.config.presets, guest.player, guest.name)
        if len(self.tables) >= limits.TABLES:
            raise Refusal("too_many_tables", most=limits.TABLES)
        number = self.store.add_table(setup)
        log.info("%s opens table %d (%s)", guest.name, number, setup.preset)
        self._leave_lobby(guest)
        self._enter(guest, self._open(number, setup, None))

    def join(self, guest: Guest, number: int) -> None:
        table = self._table_to_enter(guest, number)
        table.rearrange(seating.with_player(table.setup, guest.player, guest.name), quietly=True)
        self._enter(guest, table)

    def watch(self, guest: Guest, number: int) -> None:
        table = self._table_to_enter(guest, number)
        if len(table.watchers) >= limits.WATCHERS:
            raise Refusal("too_many_watchers", most=limits.WATCHERS)
        self._enter(guest, table)

    def leave(self, guest: Guest) -> None:
        table = self.table_of(guest)
        if table is None:
            # A `leave` may cross with the closing of its table, and has then got its wish.
            if not guest.sent_away:
                raise Refusal("not_at_a_table")
            guest.sent_away = False
        elif guest.player in table.seat_of:
            self.unseat(table, table.seat_of[guest.player], "left")
        else:
            table.release(guest)
            self._send_to_lobby(guest, "left")

    def unseat(self, table: Table, seat: int, why: Why) -> None:
        guest = table.guests.get(table.setup.chairs[seat].player or "")
        if list(table.seat_of.values()) == [seat]:
            self._drop(table, leaver=guest)
            return
        setup = seating.vacated(table.setup, seat, table.present, removed=why == "removed")
        table.rearrange(setup, quietly=guest is not None)
        if guest:
            table.release(guest)
            self._send_to_lobby(guest, why)

    @contextmanager
    def guarding(self, table: Table) -> Iterator[None]:
        """A bug met inside closes this table, and nothing else."""
        try:
            yield
        except Refusal:
            raise
        except Exception:
            self.abandon_broken(table)

    def abandon_broken(self, table: Table) -> None:
        log.exception("Table %d hit a bug. It is closed, and its game set aside.", table.number)
        with suppress(Refusal):
            self.store.set_aside(table.number)
        self._close(table, "broken")

    def _table_to_enter(self, guest: Guest, number: int) -> Table:
        self._check_in_lobby(guest)
        if number not in self.tables:
            raise Refusal("no_such_table")
        return self.tables[number]

    def _check_in_lobby(self, guest: Guest) -> None:
        if guest in self._table_of:
            raise Refusal("at_a_table")

    def _enter(self, guest: Guest, table: Table) -> None:
        self._leave_lobby(guest)
        self._table_of[guest] = table
        with self.guarding(table):
            table.admit(guest)

    def _send_to_lobby(self, guest: Guest, why: Why) -> None:
        self._table_of.pop(guest, None)
        guest.sent_away = why != "left"
        guest.send(Left(why))
        self._enter_lobby(guest)

    def _enter_lobby(self, guest: Guest) -> None:
        self._standing_about[guest] = None
        broadcast(self._followers, Presence(guest.name, here=True))

    def _leave_lobby(self, guest: Guest) -> None:
        if guest in self._standing_about:
            del self._standing_about[guest]
            self._followers.discard(guest)
            broadcast(self._followers, Presence(guest.name, here=False))

    def _open(self, number: int, setup: Setup, game: Game | None) -> Table:
        table = self.tables[number] = Table(number, setup, game, self.store)
        pilot = Autopilot(table, self.thinkers, self.config)

        def on_seating() -> None:
            self._list(table)
            pilot.rearm()

        table.on_move, table.on_seating = pilot.rearm, on_seating
        self._list(table)
        self._pilots[number] = trio.CancelScope()
        self._nursery.start_soon(self._fly, table, pilot, self._pilots[number])
        return table

    async def _fly(self, table: Table, pilot: Autopilot, scope: trio.CancelScope) -> None:
        with scope:
            try:
                await pilot.run(clear_away=lambda: self._drop(table))
            except Exception:
                self.abandon_broken(table)

    def _list(self, table: Table) -> None:
        self._free_names(table)
        names = table.setup.names
        seated = {likeness(names[seat]): (table, player) for player, seat in table.seat_of.items()}
        self.seats |= seated
        self._seated_at[table.number] = list(seated)
        if (row := table.row) != self._rows.get(table.number):
            self._rows[table.number] = row
            broadcast(self._followers, TableListed(row))

    def _free_names(self, table: Table) -> None:
        for name in self._seated_at.pop(table.number, ()):
            if name in self.seats and self.seats[name][0] is table:
                del self.seats[name]

    def _drop(self, table: Table, leaver: Guest | None = None) -> None:
        unfinished = table.setup.game if table.status == "playing" else None
        self.store.drop_table(table.number, unfinished)
        log.info("Table %d is cleared away", table.number)
        self._close(table, "closed", leaver)

    def _close(self, table: Table, why: Why, leaver: Guest | None = None) -> None:
        if self.tables.pop(table.number, None) is None:
            return
        del self._rows[table.number]
        self._pilots.pop(table.number).cancel()
        self._free_names(table)
        broadcast(self._followers, TableUnlisted(table.number))
        for guest in [guest for guest, at in self._table_of.items() if at is table]:
            self._send_to_lobby(guest, "left" if guest is leaver else why)
