"""What the organizer sees of the whole room. No card is in it."""

from collections import Counter
from collections.abc import Iterator
from heapq import nlargest

import trio
from msgspec.structs import replace

from loba_protocol.organizer import Guest, Oversee, Overview, Penalized, TableReport
from loba_server import limits
from loba_server.chores import Chores
from loba_server.organizer.log import OrganizerLog
from loba_server.organizer.renaming import Renaming
from loba_server.people.directory import People
from loba_server.people.penalties import Penalties
from loba_server.people.user import Online, User, broadcast
from loba_server.routes import Route, Routes
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table


class Overviews:
    def __init__(
        self,
        people: People,
        online: Online,
        penalties: Penalties,
        tables: OpenTables,
        renaming: Renaming,
        log: OrganizerLog,
        chores: Chores,
    ) -> None:
        self.routes: Routes = {Oversee: Route(self._oversee, heavy=True, for_organizer=True)}
        self._people, self._online, self._penalties = people, online, penalties
        self._tables, self._renaming, self._log, self._chores = tables, renaming, log, chores
        self._followers: set[User] = set()
        self._sending = False

    def refresh(self) -> None:
        self._followers = {user for user in self._followers if user in self._online}
        if self._followers:
            broadcast(self._followers, self._overview())

    async def _oversee(self, user: User, request: Oversee) -> None:
        look_alikes = await self._renaming.look_alikes()
        user.send(replace(self._overview(), look_alikes=look_alikes, absent=self._absent()))
        (self._followers.add if request.follow else self._followers.discard)(user)
        if self._followers and not self._sending:
            self._sending = True
            self._chores.start(self._keep_sending)

    async def _keep_sending(self) -> None:
        while self._followers:
            await trio.sleep(limits.OVERVIEW_SECONDS)
            self.refresh()
        self._sending = False

    def _overview(self) -> Overview:
        tables = self._tables.by_number.values()
        barred = {bar.person: None for table in tables for bar in table.setup.barred}
        removed = (Penalized(self._people.name_of(person), "remove") for person in barred)
        return Overview(
            tables=tuple(map(_report, tables)),
            guests=tuple(self._guests()),
            penalized=(*self._penalties.listed, *removed),
            locked=bool(self._penalties.lock),
            acts=tuple(self._log.latest),
        )

    def _absent(self) -> tuple[str, ...]:
        away = (each for each in self._people.by_id.values() if each.id not in self._online.people)
        latest = nlargest(limits.ABSENT_SHOWN, away, key=lambda each: (each.has_played, each.seen))
        return tuple(each.name for each in latest)

    def _guests(self) -> Iterator[Guest]:
        online = self._online.people
        from_address = Counter(user.address for user in online.values())
        for user in online.values():
            shared = user.local or from_address[user.address] > 1
            yield Guest(user.name, user.table, user.address, shared, user.organizer)
        for table in self._tables.by_number.values():
            for person in () if table.setup.kept else table.seat_of:
                if person not in online:
                    yield Guest(self._people.name_of(person), table.number, "", True, False)


def _report(table: Table) -> TableReport:
    game, setup = table.game, table.setup
    awaited = game.awaited if game and not setup.kept else ()
    return TableReport(
        table=table.number,
        status="kept" if setup.kept else table.status,
        players=table.names,
        totals=game.scores if game else (),
        hand_no=game.hand_no if game else 0,
        stake=setup.rules.stake,
        awaited=tuple(table.names[seat] for seat in awaited),
        seconds=int(trio.current_time() - table.turn_began) if awaited else 0,
    )
