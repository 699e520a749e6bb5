"""Whose hello it is. Typing a name proves nothing, so it opens nothing that is somebody's."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from loba_common.refusal import Refusal
from loba_protocol.people import Hello
from loba_protocol.text import checked_name
from loba_protocol.tokens import carried_over
from loba_server import limits
from loba_server.people.credentials import Caller
from loba_server.people.directory import People
from loba_server.people.move_codes import MoveCodes
from loba_server.people.penalties import Penalties
from loba_server.people.person import Device, Person
from loba_server.people.user import Online
from loba_server.rate_limit import RateLimit

log = logging.getLogger(__name__)


class Recognized(NamedTuple):
    device: Device
    token: str


class Reception:
    def __init__(
        self,
        server_key: str,
        people: People,
        online: Online,
        penalties: Penalties,
        move_codes: MoveCodes,
        forget_passers_by: Callable[[list[Person]], Awaitable[None]],
    ) -> None:
        self._key, self._people, self._online = server_key, people, online
        self._penalties, self._move_codes = penalties, move_codes
        self._forget_passers_by = forget_passers_by
        # For a name and an address together, so that a stranger uses up nobody else's.
        self._claims = RateLimit(limits.CLAIM_BURST, 1 / limits.CLAIM_EVERY_SECONDS)

    async def recognize(self, caller: Caller, hello: Hello) -> Recognized:
        if hello.code is not None:
            old = await self._move_codes.redeem(caller.address, hello.code)
            self._penalties.check_return(caller, old.person)
            self._people.sign_out(old)
            return self._new_device(self._people.by_id[old.person])
        if hello.token is not None:
            return self._by_token(caller, hello, hello.token)
        name = checked_name(hello.name or (self._last_organizer() if caller.organizer else ""))
        if found := self._by_old_token(name, hello.old_tokens):
            self._penalties.check_return(caller, found.device.person)
            return found
        self._penalties.check_stranger(caller, name)
        if caller.organizer or not self._penalties.lock:
            await self.make_way_for(name)
        return self._new_device(self._by_name(caller, hello, name))

    async def make_way_for(self, name: str) -> None:
        """Somebody who has gone with nothing to their name does not hold it."""
        await self._forget_passers_by(self._people.namesakes(name))

    def check_claim(self, owner: Person, address: str) -> None:
        """Makes room for it, too."""
        if self._penalties.has("ban", owner.id):
            raise Refusal("banned")
        if not self._claims.allows((owner.id, address)):
            raise Refusal("too_often")
        if len(claimants := self._people.claimants.values()) >= limits.CLAIMS:
            away = (each for each in claimants if each.id not in self._online.people)
            if (oldest := next(away, None)) is None:
                raise Refusal("too_often")
            self._people.change(oldest, claims=False)

    def _by_token(self, caller: Caller, hello: Hello, token: str) -> Recognized:
        device = self._people.device_with(token)
        if device is None or device.signed_out:
            raise Refusal("token_withdrawn" if device else "bad_token")
        older = self._online.people.get(device.person)
        if hello.returning and older and older.window != hello.window:
            raise Refusal("replaced")
        self._penalties.check_return(caller, device.person)
        return Recognized(device, token)

    def _by_old_token(self, name: str, offered: tuple[str, ...]) -> Recognized | None:
        for person in self._people.namesakes(name) if offered else ():
            for old in (device for device in person.signed_in if not device.added):
                if (token := carried_over(old.token_hash, self._key)) in offered:
                    known = self._people.device_with(token)
                    device = known or self._people.add_device(person, token, news=False)
                    return None if device.signed_out else Recognized(device, token)
        return None

    def _by_name(self, caller: Caller, hello: Hello, name: str) -> Person:
        lock = 0 if caller.organizer else self._penalties.lock
        if (owner := self._people.find(name)) is None:
            if lock:
                raise Refusal("door_locked")
            return self._people.add(name)
        here = owner.id in self._online.people
        if caller.organizer and (hello.claim or (owner.organizer and hello.name and not here)):
            log.info("The organizer's code lets %s in on a new device", owner.name)
            return owner
        free = self._people.free_name_like(owner.name if hello.claim else name)
        if not hello.claim and (here or hello.exact or not hello.name):
            raise Refusal("name_in_use" if here else "name_known", name=owner.name, free=free)
        if claims := bool(hello.claim or lock):
            self.check_claim(owner, caller.address)
        person = self._people.add(free)
        self._people.change(person, asked_for=owner.id, claims=claims, behind_lock=lock)
        return person

    def _new_device(self, person: Person) -> Recognized:
        token = secrets.token_hex(24)
        return Recognized(self._people.add_device(person, token), token)

    def _last_organizer(self) -> str:
        organizers = (each for each in self._people.by_id.values() if each.organizer)
        last = max(organizers, key=lambda each: each.seen, default=None)
        return last.name if last else ""
