"""Rename a person, or merge two into one, wherever they are."""

from collections.abc import Callable
from sqlite3 import Connection

from loba_common.refusal import Refusal
from loba_server.club.pads import Pads
from loba_server.club.results import has_played, played_together
from loba_server.lobby.entrance import Entrance
from loba_server.people.directory import People
from loba_server.people.penalties import Penalties
from loba_server.people.person import Person
from loba_server.people.reception import Reception
from loba_server.people.user import Online, notify
from loba_server.storage.database import Database
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table

_PAIRS_OFFERED = 50
_IN_A_GAME, _WAITING, _FINISHED = 3, 2, 1


class Renaming:
    def __init__(
        self,
        db: Database,
        people: People,
        online: Online,
        penalties: Penalties,
        reception: Reception,
        tables: OpenTables,
        pads: Pads,
        entrance: Entrance,
        merge: Callable[[Person, Person], None],
        rename: Callable[[Person, str], None],
    ) -> None:
        """`merge` and `rename` make the change, in every subject."""
        self._db, self._people, self._online, self._penalties = db, people, online, penalties
        self._reception, self._tables, self._entrance = reception, tables, entrance
        self._pads, self._merge, self._rename = pads, merge, rename

    async def rename(self, name: str, to: str, *, merge: bool) -> None:
        """To another person's name, it is a merge. That must be meant."""
        if self._both(name, to)[1]:
            await self._reception.make_way_for(to)
        person, other = both = self._both(name, to)
        if other:
            if not merge:
                raise Refusal("record_exists", name=other.name)
            if not await self.merge(person, other, lambda: self._both(name, to) == both):
                return await self.rename(name, to, merge=merge)  # another came in between
        self._rename(person := other or person, to)
        return notify(self._online.those_of(person.id), "renamed", name=to)

    async def merge(self, old: Person, into: Person, still_wanted: Callable[[], bool]) -> bool:
        """Whoever is connected as the old one is welcomed anew, on the same link."""
        together = self._sit_together(old, into) or await self._db.read(
            played_together, old.id, into.id
        )
        if not still_wanted():
            return False
        if together or self._sit_together(old, into):
            raise Refusal("played_together", name=old.name, to=into.name)
        self._leave_one_seat(old, into)
        user = next(iter(self._online.those_of(old.id, into.id)), None)
        if user:
            self._entrance.depart(user)
        notify(self._online.everyone, "now_called", name=old.name, to=into.name)
        self._merge(old, into)
        if user:
            user.person = into
            self._entrance.welcome(user)
            if self._penalties.has("ban", into.id) and not user.organizer:
                self._entrance.send_off(user, Refusal("banned"))
        return True

    async def look_alikes(self) -> tuple[tuple[str, str], ...]:
        """Of those who could be merged."""
        names = {(a.id, b.id): (a.name, b.name) for a, b in self._people.look_alikes()}
        pairs = await self._db.read(_mergeable, sorted(names)) if names else []
        return tuple(names[pair] for pair in pairs[:_PAIRS_OFFERED])

    def _both(self, name: str, to: str) -> tuple[Person, Person | None]:
        if (person := self._people.find(name)) is None:
            raise Refusal("no_such_record", name=name)
        return person, None if (found := self._people.find(to)) is person else found

    def _sit_together(self, *people: Person) -> bool:
        ids = {each.id for each in people}
        return any(ids <= pad.people for pad in self._pads.by_number.values()) or any(
            (table.game or table.setup.tournament)
            and all(table.setup.chair_of(each.id) is not None for each in people)
            for table in self._tables.by_number.values()
        )

    def _leave_one_seat(self, old: Person, into: Person) -> None:
        """A person sits at one table at a time, and no game is given up for that."""
        mine, theirs = (self._tables.with_seat_of(each.id) for each in (old, into))
        if theirs and _hold(mine) >= _WAITING and _is_abandoned(theirs):
            self._tables.keep(theirs)
        if _hold(mine) == _hold(theirs) == _IN_A_GAME:
            raise Refusal("two_seats", name=old.name, to=into.name)
        if theirs and theirs.setup.kept and (there := theirs.attendance.users.get(into.id)):
            theirs.attendance.dismiss(there, "left")  # the seat waits
        least = 0 if into.id in self._online.people else _FINISHED  # nobody is dragged to that
        if mine and _hold(mine) and (mine is theirs or _hold(mine) < _hold(theirs)):
            self._tables.unseat(mine, mine.seat_of[old.id], "left")
        elif theirs and 0 < _hold(theirs) <= (_hold(mine) or least):
            self._tables.unseat(theirs, theirs.seat_of[into.id], "left")


def _is_abandoned(table: Table) -> bool:
    return table.playing and table.attendance.paused_at is not None


def _hold(table: Table | None) -> int:
    """How firmly a seat there holds its player."""
    if table is None or table.setup.kept:
        return 0
    if table.status == "finished":
        return _FINISHED
    return _IN_A_GAME if table.playing or table.setup.tournament else _WAITING


def _mergeable(db: Connection, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    with_games = (pair for pair in pairs if all(has_played(db, person) for person in pair))
    return [pair for pair in with_games if not played_together(db, *pair)]
