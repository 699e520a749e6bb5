"""Who may come in, and who may talk: bans, mutes, and the lock on the door."""

import time
from typing import Literal, NamedTuple

from loba_common.refusal import Refusal
from loba_protocol.organizer import Penalized
from loba_server import limits
from loba_server.people.credentials import Caller
from loba_server.people.directory import People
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
    def locked(self) -> bool:
        return (lock := self._all.get(("lock", NEWCOMERS))) is not None and lock.fresh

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

    def bearer(self, kind: Kind, name: str) -> int | None:
        """A penalty holds for a person's namesakes too, or a new spelling would be a way round."""
        namesakes = (each.id for each in self._people.namesakes(name))
        return next((person for person in namesakes if self.has(kind, person)), None)

    def check_entry(self, caller: Caller, name: str, *, known: bool) -> None:
        """The lock and an address keep out only strangers: those with no token and no seat."""
        if caller.organizer:
            return
        if self.bearer("ban", name):
            raise Refusal("banned")
        if not known and any(p.address == caller.address and p.fresh for p in self._all.values()):
            raise Refusal("address_banned")
        if not known and self.locked:
            raise Refusal("door_locked")

    def check_speech(self, user: User) -> None:
        if self.bearer("mute", user.name) and not user.organizer:
            raise Refusal("muted")

    def _store(self, penalty: _Penalty) -> None:
        self._all[penalty.kind, penalty.person] = penalty
        self._db.write("INSERT OR REPLACE INTO penalties VALUES (?, ?, ?, ?)", *penalty)
