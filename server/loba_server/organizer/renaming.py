"""Rename a person, or merge two into one."""

from collections.abc import Callable
from sqlite3 import Connection

from loba_common.refusal import Refusal
from loba_server.club.results import has_played, played_together
from loba_server.lobby.entrance import Entrance
from loba_server.people.directory import People, Person
from loba_server.people.user import Online, notify
from loba_server.storage.database import Database
from loba_server.tables.open_tables import OpenTables

_PAIRS_OFFERED = 50


class Renaming:
    def __init__(
        self,
        db: Database,
        people: People,
        online: Online,
        tables: OpenTables,
        entrance: Entrance,
        merge: Callable[[Person, Person], None],
        rename: Callable[[Person, str], None],
    ) -> None:
        """`merge` and `rename` make the change, in every subject."""
        self._db, self._people, self._online = db, people, online
        self._tables, self._entrance = tables, entrance
        self._merge, self._rename = merge, rename

    async def rename(self, name: str, to: str, *, merge: bool) -> None:
        """To another person's name, it is a merge. That must be meant, if they have played."""
        person, other = self._both(name, to)
        if other:
            together, played = await self._db.read(_history, person.id, other.id)
            if self._both(name, to) != (person, other):  # another rename came in between
                return await self.rename(name, to, merge=merge)
            if together:
                raise Refusal("played_together", name=name, to=to)
            if not merge and (played or other is not self._people.called(to)):
                raise Refusal("record_exists", name=other.name)
        renamed = [each.id for each in (person, other) if each and each.name != to]
        for user in self._online.those_of(*dict.fromkeys((person.id, *renamed))):
            notify([user], "renamed", name=to)
            self._entrance.send_off(user)  # its client comes back by itself, and is welcomed anew
        if other:
            self._merge(person, other)
        return self._rename(other or person, to)

    async def look_alikes(self) -> tuple[tuple[str, str], ...]:
        """Of those who could be merged."""
        names = {(a.id, b.id): (a.name, b.name) for a, b in self._people.look_alikes()}
        pairs = await self._db.read(_mergeable, sorted(names)) if names else []
        return tuple(names[pair] for pair in pairs[:_PAIRS_OFFERED])

    def _both(self, name: str, to: str) -> tuple[Person, Person | None]:
        if (person := self._people.find(name)) is None:
            raise Refusal("no_such_record", name=name)
        other = None if (found := self._people.find(to)) is person else found
        for each in (person, other if other and other.name != to else None):
            if each:
                self._check_unseated(each)
        return person, other

    def _check_unseated(self, person: Person) -> None:
        for table in self._tables.by_number.values():
            left = table.status != "finished" and table.setup.chair_of(person.id) is not None
            if left or person.id in table.seat_of:
                raise Refusal("name_at_table", name=person.name, table=table.number)


def _history(db: Connection, person: int, other: int) -> tuple[bool, bool]:
    return played_together(db, person, other), has_played(db, other)


def _mergeable(db: Connection, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    with_games = (pair for pair in pairs if all(has_played(db, person) for person in pair))
    return [pair for pair in with_games if not played_together(db, *pair)]
