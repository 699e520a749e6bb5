"""Everybody whom the server knows. A name is only a person's label, and a token their device."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from loba_protocol.lookalikes import name_keys
from loba_protocol.tokens import token_hash
from loba_server import limits
from loba_server.storage.database import Database


@dataclass(eq=False, slots=True)
class Person:
    id: int
    name: str
    devices: list[str] = field(default_factory=list)  # their tokens' hashes, the latest used last
    seen: int = 0  # when that was, in milliseconds

    @property
    def device(self) -> str:
        return self.devices[-1] if self.devices else ""


class People:
    def __init__(self, db: Database) -> None:
        self.by_id: dict[int, Person] = {}
        self._by_device: dict[str, Person] = {}
        self._by_name_key: dict[str, list[Person]] = {}
        self._db = db
        self._last_id, self._last_seen = db.last_id("people"), 0
        for row in db.at_rest.execute("SELECT id, name FROM people"):
            self._list(Person(*row))
        query = "SELECT token_hash, person, used FROM devices ORDER BY used"
        for device, owner, self._last_seen in db.at_rest.execute(query):
            person = self._by_device[device] = self.by_id[owner]
            person.devices.append(device)
            person.seen = self._last_seen

    def name_of(self, person: int) -> str:
        return self.by_id[person].name

    def namesakes(self, name: str) -> list[Person]:
        """Those whose names could pass for this one, the nearest first."""
        found = {each for key in name_keys(name) for each in self._by_name_key.get(key, ())}
        return sorted(found, key=lambda each: (not _spelt_alike(each.name, name), each.id))

    def find(self, name: str) -> Person | None:
        """Whom a request means by this name."""
        return next(iter(self.namesakes(name)), None)

    def called(self, name: str) -> Person | None:
        """The one person whose name differs from this in letter case at most."""
        found = self.find(name)
        return found if found and _spelt_alike(found.name, name) else None

    def look_alikes(self) -> Iterator[tuple[Person, Person]]:
        """Each pair once, the earlier person first."""
        for person in {each for group in self._by_name_key.values() if group[1:] for each in group}:
            yield from ((person, o) for o in self.namesakes(person.name) if o.id > person.id)

    def with_token(self, token: str) -> Person | None:
        return self._by_device.get(token_hash(token))

    def device_starting_with(self, start: str) -> str | None:
        return next((device for device in self._by_device if device.startswith(start)), None)

    def add(self, name: str) -> Person:
        self._last_id += 1
        self._list(person := Person(self._last_id, name))
        self._db.write("INSERT INTO people VALUES (?, ?)", person.id, name)
        return person

    def came(self, person: Person, token: str | None) -> str:
        """With no token, on a new device. Gives the token."""
        token = token or secrets.token_hex(24)
        self._use(person, token_hash(token))
        while len(person.devices) > limits.DEVICES_EACH:
            del self._by_device[oldest := person.devices.pop(0)]
            self._db.write("DELETE FROM devices WHERE token_hash = ?", oldest)
        return token

    def rename(self, person: Person, name: str) -> None:
        if name != person.name:
            self._unlist(person)
            person.name = name
            self._list(person)
            self._db.write("UPDATE people SET name = ? WHERE id = ?", name, person.id)

    def merge(self, old: Person, into: Person) -> None:
        own = into.devices[:]
        for device in (*old.devices, *own):
            self._use(into, device)
        old.devices = []
        self.forget(old)

    def forget(self, person: Person) -> None:
        self._unlist(person)
        for device in person.devices:
            del self._by_device[device]
        self._db.write("DELETE FROM devices WHERE person = ?", person.id)
        self._db.write("DELETE FROM people WHERE id = ?", person.id)

    def _use(self, person: Person, device: str) -> None:
        # It only rises, so that the order of use outlasts a clock that is set back.
        person.seen = self._last_seen = max(self._last_seen + 1, int(time.time() * 1000))
        person.devices = [*(each for each in person.devices if each != device), device]
        self._by_device[device] = person
        self._db.write(
            "INSERT OR REPLACE INTO devices VALUES (?, ?, ?)", device, person.id, person.seen
        )

    def _list(self, person: Person) -> None:
        self.by_id[person.id] = person
        for key in name_keys(person.name):
            self._by_name_key.setdefault(key, []).append(person)

    def _unlist(self, person: Person) -> None:
        del self.by_id[person.id]
        for key in name_keys(person.name):
            self._by_name_key[key].remove(person)
            if not self._by_name_key[key]:
                del self._by_name_key[key]


def _spelt_alike(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()
