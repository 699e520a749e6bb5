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
from loba_server import limits
from loba_server.bots.runner import BotRunner
from loba_server.config import Config
from loba_server.storage.store import Store
from loba_server.storage.table_record import TableRecord
from loba_server.tables import seating
from loba_server.tables.autopilot import Autopilot
from loba_server.tables.table import Table
from loba_server.tables.user import User, broadcast

log = logging.getLogger(__name__)

Why: TypeAlias = Literal["left", "removed", "closed", "broken"]


class Lobby:
    def __init__(
        self, config: Config, store: Store, bot_runner: BotRunner, nursery: trio.Nursery
    ) -> None:
        self.config = config
        self.store = store
        self.bot_runner = bot_runner
        self.tables: dict[int, Table] = {}
        # Both by the likeness of a name, which only one player at a time may hold.
        self.online: dict[str, User] = {}
        self.seats: dict[str, tuple[Table, str]] = {}

        self._nursery = nursery
        self._table_of: dict[User, Table] = {}
        self._standing_about: dict[User, None] = {}  # in order of arrival
        self._followers: set[User] = set()
        self._rows: dict[int, TableRow] = {}
        self._seated_at: dict[int, list[str]] = {}
        self._pilots: dict[int, trio.CancelScope] = {}

    def restore(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            try:
                record, game = self.store.load_table(number)
            except Exception as error:
                log.warning("Table %d is damaged (%r). It is kept, but set aside.", number, error)
                with suppress(Refusal):
                    self.store.set_aside(number)
            else:
                self._open(number, record, game)

    def table_of(self, user: User) -> Table | None:
        return self._table_of.get(user)

    def company_of(self, user: User) -> Iterable[User]:
        table = self.table_of(user)
        return table.users.values() if table else self._standing_about

    def arrive(self, user: User) -> None:
        """Put a user in the lobby, or back in their seat."""
        self.online[user.likeness] = user
        if user.likeness in self.seats:
            self._enter(user, self.seats[user.likeness][0])
        else:
            self._enter_lobby(user)

    def depart(self, user: User, *, coming_back: bool = False) -> None:
        """The user's link is gone; their seat is kept."""
        if self.online.get(user.likeness) is not user:
            return
        del self.online[user.likeness]
        self._leave_lobby(user)
        table = self._table_of.pop(user, None)
        # A seat whose link is only being replaced is never shown as away.
        if table and not (coming_back and user.player in table.seat_of):
            with self.guarding(table):
                table.release(user)

    def listing(self, user: User, *, follow: bool) -> Tables:
        if follow and user in self._standing_about:
            self._followers.add(user)
        people = tuple(other.name for other in self._standing_about)
        return Tables(tuple(self._rows.values()), people)

    def create(self, user: User, request: Create) -> None:
        self._check_in_lobby(user)
        record = seating.opened(request, self.config.presets, user.player, user.name)
        if len(self.tables) >= limits.TABLES:
            raise Refusal("too_many_tables", most=limits.TABLES)
        number = self.store.add_table(record)
        log.info("%s opens table %d (%s)", user.name, number, record.preset)
        self._leave_lobby(user)
        self._enter(user, self._open(number, record, None))

    def join(self, user: User, number: int) -> None:
        table = self._table_to_enter(user, number)
        table.rearrange(seating.with_player(table.record, user.player, user.name), quietly=True)
        self._enter(user, table)

    def watch(self, user: User, number: int) -> None:
        table = self._table_to_enter(user, number)
        if len(table.watchers) >= limits.WATCHERS:
            raise Refusal("too_many_watchers", most=limits.WATCHERS)
        self._enter(user, table)

    def leave(self, user: User) -> None:
        table = self.table_of(user)
        if table is None:
            # A `leave` may cross with the closing of its table, and has then got its wish.
            if not user.sent_away:
                raise Refusal("not_at_a_table")
            user.sent_away = False
        elif user.player in table.seat_of:
            self.unseat(table, table.seat_of[user.player], "left")
        else:
            table.release(user)
            self._send_to_lobby(user, "left")

    def unseat(self, table: Table, seat: int, why: Why) -> None:
        user = table.users.get(table.record.chairs[seat].player or "")
        if list(table.seat_of.values()) == [seat]:
            self._drop(table, leaver=user)
            return
        record = seating.vacated(table.record, seat, table.present, removed=why == "removed")
        table.rearrange(record, quietly=user is not None)
        if user:
            table.release(user)
            self._send_to_lobby(user, why)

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

    def _table_to_enter(self, user: User, number: int) -> Table:
        self._check_in_lobby(user)
        if number not in self.tables:
            raise Refusal("no_such_table")
        return self.tables[number]

    def _check_in_lobby(self, user: User) -> None:
        if user in self._table_of:
            raise Refusal("at_a_table")

    def _enter(self, user: User, table: Table) -> None:
        self._leave_lobby(user)
        self._table_of[user] = table
        with self.guarding(table):
            table.admit(user)

    def _send_to_lobby(self, user: User, why: Why) -> None:
        self._table_of.pop(user, None)
        user.sent_away = why != "left"
        user.send(Left(why))
        self._enter_lobby(user)

    def _enter_lobby(self, user: User) -> None:
        self._standing_about[user] = None
        broadcast(self._followers, Presence(user.name, here=True))

    def _leave_lobby(self, user: User) -> None:
        if user in self._standing_about:
            del self._standing_about[user]
            self._followers.discard(user)
            broadcast(self._followers, Presence(user.name, here=False))

    def _open(self, number: int, record: TableRecord, game: Game | None) -> Table:
        table = self.tables[number] = Table(number, record, game, self.store)
        pilot = Autopilot(table, self.bot_runner, self.config)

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
        names = table.record.names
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

    def _drop(self, table: Table, leaver: User | None = None) -> None:
        unfinished = table.record.game if table.status == "playing" else None
        self.store.drop_table(table.number, unfinished)
        log.info("Table %d is cleared away", table.number)
        self._close(table, "closed", leaver)

    def _close(self, table: Table, why: Why, leaver: User | None = None) -> None:
        if self.tables.pop(table.number, None) is None:
            return
        del self._rows[table.number]
        self._pilots.pop(table.number).cancel()
        self._free_names(table)
        broadcast(self._followers, TableUnlisted(table.number))
        for user in [user for user, at in self._table_of.items() if at is table]:
            self._send_to_lobby(user, "left" if user is leaver else why)
