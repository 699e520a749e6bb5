"""Everybody whom the server knows. A name is only a person's label, and a token their device."""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, fields
from itertools import chain

from loba_common.refusal import Refusal
from loba_protocol.lookalikes import name_keys
from loba_protocol.text import checked_name
from loba_protocol.tokens import token_hash
from loba_server import limits
from loba_server.people.person import Device, Person
from loba_server.storage.database import Database

_COLUMNS = ", ".join(each.name for each in fields(Person) if each.name != "devices")


class People:
    def __init__(self, db: Database) -> None:
        self.by_id: dict[int, Person] = {}
        self.claimants: dict[int, Person] = {}  # in the order of asking
        self._devices: dict[str, Device] = {}
        self._by_name_key: dict[str, list[Person]] = {}
        self._db = db
        self._last_id, self._last_used = db.last_id("people"), 0
        for row in db.at_rest.execute(f"SELECT {_COLUMNS} FROM people"):
            self._list(Person(*row))
        for row in db.at_rest.execute("SELECT * FROM devices ORDER BY used"):
            device = self._devices[row[0]] = Device(*row)
            self.by_id[device.person].devices.append(device)
            self._last_used = device.used

    def name_of(self, person: int) -> str:
        return self.by_id[person].name

    def namesakes(self, name: str) -> list[Person]:
        """Those whose names could pass for this one, the nearest first."""
        found = {each for key in name_keys(name) for each in self._by_name_key.get(key, ())}
        return sorted(found, key=lambda each: (not _spelt_alike(each.name, name), each.id))

    def find(self, name: str) -> Person | None:
        """Whom a request means by this name."""
        return next(iter(self.namesakes(name)), None)

    def free_name_like(self, name: str) -> str:
        at_random = iter(lambda: secrets.randbelow(10**6), None)  # so a crowd needs no long search
        for number in chain(range(2, 100), at_random):
            for length in range(len(name), 0, -1):
                with suppress(Refusal):
                    if self.find(numbered := checked_name(f"{name[:length]} {number}")):
                        break
                    return numbered
        raise AssertionError("the numbers never run out")

    def look_alikes(self) -> Iterator[tuple[Person, Person]]:
        """Each pair once, the earlier person first."""
        for person in {each for group in self._by_name_key.values() if group[1:] for each in group}:
            yield from ((person, o) for o in self.namesakes(person.name) if o.id > person.id)

    def add(self, name: str) -> Person:
        self._last_id += 1
        self._list(person := Person(self._last_id, name))
        self._db.write("INSERT INTO people (id, name) VALUES (?, ?)", person.id, name)
        return person

    def change(self, person: Person, **changes: object) -> None:
        self._unlist(person)
        for column, value in changes.items():
            if getattr(person, column) != value:
                setattr(person, column, value)
                self._db.write(f"UPDATE people SET {column} = ? WHERE id = ?", value, person.id)
        self._list(person)

    def merge(self, old: Person, into: Person) -> None:
        pin = into if into.pin else old
        flags = ("has_played", "pin_offered", "organizer", "emblem")
        either = {flag: getattr(into, flag) or getattr(old, flag) for flag in flags}
        self.change(into, pin=pin.pin, wrong_pins=pin.wrong_pins, **either)
        devices, old.devices = old.devices, []
        for device in devices:
            device.person, device.added = into.id, device.added and self._now()
            self.use(device)
        self.forget(old)

    def forget(self, person: Person) -> None:
        self._unlist(person)
        del self.by_id[person.id]
        for device in person.devices:
            del self._devices[device.token_hash]
        for claimant in [each for each in self.claimants.values() if each.asked_for == person.id]:
            self.change(claimant, claims=False)
        self._db.write("DELETE FROM devices WHERE person = ?", person.id)
        self._db.write("DELETE FROM people WHERE id = ?", person.id)

    def device_with(self, token: str) -> Device | None:
        return self._devices.get(token_hash(token))

    def still_has(self, device: Device) -> bool:
        return self._devices.get(device.token_hash) is device and not device.signed_out

    def add_device(self, person: Person, token: str, *, news: bool = True) -> Device:
        """It is stored when first used. If it is `news`, its owner's other devices are told."""
        now = self._now()
        return Device(token_hash(token), person.id, now, added=now if news else 1)

    def use(self, device: Device, label: str = "") -> None:
        person = self.by_id[device.person]
        device.used, device.label = self._now(), label or device.label
        person.devices = [*(each for each in person.devices if each is not device), device]
        self._devices[device.token_hash] = device
        self._db.write("INSERT OR REPLACE INTO devices VALUES (?, ?, ?, ?, ?, ?)", *astuple(device))
        alike = [each for each in person.devices if each.signed_out == device.signed_out]
        for oldest in alike[: -limits.DEVICES_EACH]:
            person.devices.remove(self._devices.pop(oldest.token_hash))
            self._db.write("DELETE FROM devices WHERE token_hash = ?", oldest.token_hash)

    def sign_out(self, device: Device) -> None:
        """It is remembered, so that it can be told why its token has stopped working."""
        device.signed_out = True
        self.use(device)

    def _now(self) -> int:
        # It only rises, so that the order of use outlasts a clock that is set back.
        self._last_used = max(self._last_used + 1, int(time.time() * 1000))
        return self._last_used

    def _list(self, person: Person) -> None:
        self.by_id[person.id] = person
        if person.claims:
            self.claimants[person.id] = person
        for key in name_keys(person.name):
            self._by_name_key.setdefault(key, []).append(person)

    def _unlist(self, person: Person) -> None:
        self.claimants.pop(person.id, None)
        for key in name_keys(person.name):
            self._by_name_key[key].remove(person)
            if not self._by_name_key[key]:
                del self._by_name_key[key]


def _spelt_alike(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()
