"""Who may come in, and who may talk: bans, mutes, and the lock on the door."""

import time
from typing import Literal, NamedTuple

from loba_common.refusal import Refusal
from loba_protocol.organizer import Penalized
from loba_server import limits
from loba_server.people.credentials import Caller
from loba_server.people.directory import People
from loba_server.people.person import Person
from loba_server.people.user import User
from loba_server.storage.database import Database

Kind = Literal["lock", "ban", "mute"]
NEWCOMERS = 0  # in place of a person, for the lock


class _Penalty(NamedTuple):
    kind: Kind
    person: int
    address: str
    since: int

    @property
    def fresh(self) -> bool:
        """By another night the address is somebody else's, and the lock has been forgotten."""
        return abs(time.time() - self.since) < limits.DOOR_SECONDS


class Penalties:
    def __init__(self, db: Database, people: People) -> None:
        self._db, self._people = db, people
        rows = db.at_rest.execute("SELECT kind, person, address, since FROM penalties")
        self._all = {(each.kind, each.person): each for each in map(_Penalty._make, rows)}

    @property
    def lock(self) -> int:
        """Since when the door has been locked, or 0."""
        lock = self._all.get(("lock", NEWCOMERS))
        return lock.since if lock and lock.fresh else 0

    @property
    def people(self) -> set[int]:
        return {person for _, person in self._all}

    @property
    def listed(self) -> list[Penalized]:
        name_of = self._people.name_of
        return [Penalized(name_of(person), kind) for kind, person in self._all if kind != "lock"]

    def add(self, kind: Kind, person: int = NEWCOMERS, address: str = "") -> None:
        self._store(_Penalty(kind, person, address, int(time.time())))

    def lift(self, kind: Kind, person: int = NEWCOMERS) -> bool:
        """Whether there was anything to lift."""
        self._db.write("DELETE FROM penalties WHERE kind = ? AND person = ?", kind, person)
        return self._all.pop((kind, person), None) is not None

    def merge(self, old: int, into: int) -> None:
        for penalty in [each for each in self._all.values() if each.person == old]:
            self.lift(penalty.kind, old)
            if (penalty.kind, into) not in self._all:
                self._store(penalty._replace(person=into))

    def has(self, kind: Kind, person: int) -> bool:
        return (kind, person) in self._all

    def keeps_outside(self, person: Person) -> bool:
        return bool(person.behind_lock) and person.behind_lock == self.lock

    def check_return(self, caller: Caller, person: int) -> None:
        if self.has("ban", person) and not caller.organizer:
            raise Refusal("banned")

    def check_stranger(self, caller: Caller, name: str) -> None:
        """A ban holds for a person's namesakes too, or a new spelling would be a way round."""
        for person in self._people.namesakes(name):
            self.check_return(caller, person.id)
        barred = any(each.address == caller.address and each.fresh for each in self._all.values())
        if barred and not caller.organizer:
            raise Refusal("address_banned")

    def check_speech(self, user: User) -> None:
        """So does a mute, for whoever came in by typing the name."""
        muted = self.has("mute", user.id) or self.has("mute", user.person.asked_for)
        if muted and not user.organizer:
            raise Refusal("muted")

    def _store(self, penalty: _Penalty) -> None:
        self._all[penalty.kind, penalty.person] = penalty
        self._db.write("INSERT OR REPLACE INTO penalties VALUES (?, ?, ?, ?)", *penalty)
