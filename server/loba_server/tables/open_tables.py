"""Every open table: opening, finding and closing them, and taking people out of their seats."""

import logging
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_common.state import Game
from loba_protocol.lobby import Chat
from loba_protocol.tables import WhyLeft
from loba_server import limits
from loba_server.chores import Chores
from loba_server.people.directory import People
from loba_server.people.user import Online, User
from loba_server.tables import seating
from loba_server.tables.announcer import Announcer
from loba_server.tables.autopilot import Autopilot
from loba_server.tables.changes import Changes, EndedGame
from loba_server.tables.setup import Barred, TableSetup
from loba_server.tables.store import TableStore
from loba_server.tables.table import Table

log = logging.getLogger(__name__)


class _Staff(NamedTuple):
    announcer: Announcer
    pilot: Autopilot
    lifetime: trio.CancelScope
    opened_from: str  # an address, until the server stops


class OpenTables:
    def __init__(
        self,
        store: TableStore,
        people: People,
        online: Online,
        changes: Changes,
        new_pilot: Callable[[Table], Autopilot],
        follow_up: Callable[[], None],
        chores: Chores,
    ) -> None:
        self.by_number: dict[int, Table] = {}
        self._staff: dict[Table, _Staff] = {}
        self._store, self._people, self._online, self._changes = store, people, online, changes
        self._new_pilot, self._follow_up, self._chores = new_pilot, follow_up, chores
        for number in store.numbers():
            self._restore(number)

    def find(self, number: int) -> Table:
        if number not in self.by_number:
            raise Refusal("no_such_table")
        return self.by_number[number]

    def at(self, user: User) -> Table:
        if user.table is None:
            raise Refusal("not_at_a_table")
        return self.by_number[user.table]

    def with_seat_of(self, person: int) -> Table | None:
        """Where they have a seat. The players of a kept game are free until they sit down to it."""
        for table in self.by_number.values():
            if person in table.seat_of and (
                not table.setup.kept or person in table.attendance.users
            ):
                return table
        return None

    def open(self, setup: TableSetup, opener: User | None = None) -> Table:
        """Its players are taken to it: those who are connected now, the others when they come."""
        if any(map(self.with_seat_of, setup.players)):
            raise Refusal("at_a_table")
        if opener and not opener.local:
            own = [t for t, staff in self._staff.items() if staff.opened_from == opener.address]
            if len(own) >= limits.TABLES_AN_ADDRESS and not self._make_room(own):
                raise Refusal("too_many_own_tables", most=limits.TABLES_AN_ADDRESS)
        if len(self._staff) >= limits.TABLES and not self._make_room(self._staff):
            raise Refusal("too_many_tables", most=limits.TABLES)
        table = self._run(
            self._store.add_table(setup), setup, None, opener.address if opener else ""
        )
        for user in self._online.those_of(*setup.players):
            if user.table:
                self.at(user).attendance.dismiss(user, "left")
            table.attendance.admit(user)
        return table

    def unseat(self, table: Table, seat: int, why: WhyLeft, *, by_organizer: bool = False) -> None:
        """A table closes with its last person, unless its game is still somebody else's."""
        person, here, removed = table.setup.chairs[seat].person, table.attendance, why == "removed"
        last = list(table.seat_of.values()) == [seat] and not table.setup.tournament
        heirs = self._heirs(table) - {person} if last else set()
        if heirs or not last:
            in_it = table.playing and person in table.still_in
            unfinished = table.status != "finished"
            gave_up = (in_it or table.game is None) and not (removed or by_organizer)
            setup = seating.vacated(
                table.setup, seat, here.present, removed=removed and unfinished, gave_up=gave_up
            )
            if removed and person:
                bar = Barred(person, self._online.own_address(person), by_organizer)
                setup = seating.barring(setup, bar)
            table.rearrange(setup)
        if user := here.users.get(person or 0):
            here.dismiss(user, why)
        if heirs:
            self.keep(table, heirs)
        elif last:
            self.clear_away(table)

    def keep(self, table: Table, people: Container[int] = ()) -> None:
        """Its game waits for another night: for these, or else for all who can still play it."""
        table.rearrange(seating.kept_for(table.setup, people or self._may_play_on(table)))
        table.set_poll(None)
        log.info("Table %d keeps its game for another night", table.number)
        table.attendance.dismiss_all("kept")

    def clear_away(self, table: Table, *, settling: bool = True) -> None:
        """Deletes an unfinished game, unless it is worth settling."""
        if settling and _worth_settling(table):
            table.stop()
        if table.game and table.playing:
            self._store.drop_game(table.setup.game)
            self._changes.note_ending(EndedGame(table.number, table.setup, table.game))
        self._store.drop_table(table.number)
        log.info("Table %d is cleared away", table.number)
        self._close(table, "closed")

    def announce(self, table: Table) -> list[User]:
        """For a table whose change is whole. Gives its newcomers, who have been told all."""
        if table.attendance.call_roll(table.setup):
            table.restart_clocks()
            if table.setup.idle_seconds:
                table.rearrange(replace(table.setup, idle_seconds=0))
        staff = self._staff[table]
        staff.pilot.rearm()
        return staff.announcer.tell_company()

    def remember(self, table: Table, line: Chat) -> None:
        self._staff[table].announcer.remember(line)

    def restart_clocks(self) -> None:
        for table, staff in self._staff.items():
            if table.attendance.paused_at is None:
                table.restart_clocks()
                staff.announcer.tell_clock(table.attendance.users.values())
            staff.pilot.rearm()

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

    def _may_play_on(self, table: Table) -> set[int]:
        """Also those whom a host removed. With nobody left, it is whoever sits there."""
        barred = {bar.person for bar in table.setup.barred if bar.by_organizer}
        return (table.holders - barred if table.playing else set()) or set(table.seat_of)

    def _heirs(self, table: Table) -> set[int]:
        """For whom a game that is left alone must be kept, if there is room for that."""
        full = sum(each.setup.kept for each in self._staff) >= limits.KEPT_GAMES
        return set() if full and not table.setup.kept else self._may_play_on(table) & table.holders

    def _give_up_on(self, table: Table) -> None:
        """Nobody has been there for hours."""
        if table.setup.was_kept and self._heirs(table):
            self.keep(table)
        else:
            self.clear_away(table)

    def _abandon_broken(self, table: Table) -> None:
        log.exception("Table %d hit a bug. It is closed, and its game set aside.", table.number)
        self._store.set_aside(table.number)
        self._close(table, "broken")

    def _restore(self, number: int) -> None:
        try:
            setup, game = self._store.load(number)
            if unknown := setup.people - self._people.by_id.keys():
                raise ValueError(f"nobody has the id {min(unknown)}")
        except Exception as error:
            log.warning("Table %d is damaged (%r). It is kept, but set aside.", number, error)
            self._store.set_aside(number)
        else:
            self._run(number, setup, game, "")

    def _make_room(self, tables: Iterable[Table]) -> bool:
        """Clear away the abandoned table that will be missed least, unless a score hangs on it."""
        abandoned = {
            table: self._staff[table].opened_from
            for table in tables
            if table.attendance.paused_at is not None
            and not (table.setup.kept or (table.setup.was_kept and table.playing))
            and not (table.playing and table.game and table.game.sheet)
        }
        left_by = Counter(abandoned.values())

        def worth(table: Table) -> tuple[int, int, int]:
            moves = table.game.seq if table.game and table.playing else 0
            return -left_by[abandoned[table]], len(table.seat_of), moves

        if abandoned:
            self.clear_away(min(abandoned, key=worth))
        return bool(abandoned)

    def _run(self, number: int, setup: TableSetup, game: Game | None, opened_from: str) -> Table:
        table = self.by_number[number] = Table(
            number, setup, game, self._store, self._people, self._changes, self._show_position
        )
        announcer, pilot = Announcer(table, self._people), self._new_pilot(table)
        staff = self._staff[table] = _Staff(announcer, pilot, trio.CancelScope(), opened_from)
        self._changes.note_table(number)
        self._chores.start(self._fly, table, staff)
        return table

    def _show_position(self, table: Table, new_turn: bool) -> None:
        staff = self._staff[table]
        # A position makes sense only to those who know who sits where.
        told = self.announce(table) if table.number in self._changes.tables else ()
        staff.announcer.tell_position(but=told)
        if new_turn:
            staff.announcer.tell_clock(table.attendance.users.values())
        staff.pilot.rearm()

    async def _fly(self, table: Table, staff: _Staff) -> None:
        with staff.lifetime:
            while table in self._staff:
                try:
                    if not await staff.pilot.do_next_chore():
                        self._give_up_on(table)
                except Exception:
                    self._abandon_broken(table)
                self._follow_up()

    def _close(self, table: Table, why: WhyLeft) -> None:
        if self.by_number.pop(table.number, None):
            self._staff.pop(table).lifetime.cancel()
            table.attendance.dismiss_all(why)
            self._changes.note_table(table.number)


def _worth_settling(table: Table) -> bool:
    """Whether chips hang on its unfinished game, or somebody else awaits the result."""
    game = table.game
    if not (game and game.sheet and table.playing) or table.setup.tournament:
        return False
    chairs = zip(table.setup.chairs, game.out, strict=True)
    return game.pot > 0 or any(c.person and (out or c.gave_up or c.removed) for c, out in chairs)
