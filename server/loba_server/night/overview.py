"""What the organizer sees of the whole room. No card is in it."""

from collections import Counter
from collections.abc import Iterator

import trio

from loba_protocol.organizer import Guest, Oversee, Overview, Penalized, TableReport
from loba_server import limits
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.acts import Acts
from loba_server.night.door import Door
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.user import User, broadcast


class Overviews:
    def __init__(
        self,
        tables: OpenTables,
        whereabouts: Whereabouts,
        door: Door,
        acts: Acts,
        nursery: trio.Nursery,
    ) -> None:
        self._tables = tables
        self._whereabouts = whereabouts
        self._door = door
        self._acts = acts
        self._nursery = nursery
        self._followers: set[User] = set()
        self._sending = False

    def oversee(self, user: User, request: Oversee) -> None:
        user.send(self._overview())
        (self._followers.add if request.follow else self._followers.discard)(user)
        if self._followers and not self._sending:
            self._sending = True
            self._nursery.start_soon(self._keep_sending)

    def refresh(self) -> None:
        self._followers = set(filter(self._whereabouts.is_here, self._followers))
        if self._followers:
            broadcast(self._followers, self._overview())

    async def _keep_sending(self) -> None:
        while self._followers:
            await trio.sleep(limits.OVERVIEW_SECONDS)
            self.refresh()
        self._sending = False

    def _overview(self) -> Overview:
        tables = self._tables.by_number.values()
        removed = {bar.name: None for table in tables for bar in table.record.barred}
        return Overview(
            tables=tuple(map(_report, tables)),
            guests=tuple(self._guests()),
            penalized=(*self._door.penalized, *(Penalized(name, "remove") for name in removed)),
            locked=self._door.locked,
            acts=tuple(self._acts.latest),
        )

    def _guests(self) -> Iterator[Guest]:
        online, table_of = self._whereabouts.online, self._whereabouts.table_of
        from_address = Counter(user.address for user in online.values())
        for user in online.values():
            number = table_of[user].number if user in table_of else None
            shared = user.local or from_address[user.address] > 1
            yield Guest(user.name, number, user.address, shared, user.organizer)
        for name, (table, _) in self._tables.seats.items():
            if name not in online:
                yield Guest(name, table.number, "", True, False)


def _report(table: Table) -> TableReport:
    game, record = table.game, table.record
    awaited = game.awaited if game and not record.kept else ()
    return TableReport(
        table=table.number,
        status="kept" if record.kept else table.status,
        players=record.names,
        totals=game.scores if game else (),
        hand_no=game.hand_no if game else 0,
        stake=record.rules.stake,
        awaited=tuple(record.names[seat] for seat in awaited),
        seconds=int(trio.current_time() - table.turn_began) if awaited else 0,
    )
