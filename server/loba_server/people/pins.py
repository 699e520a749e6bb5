"""A PIN is stored salted and hashed. That is slow on purpose, so it is done in a thread."""

import hashlib
import hmac
import secrets

import trio

from loba_common.refusal import Refusal
from loba_protocol.people import checked_pin
from loba_server import limits
from loba_server.people.directory import People
from loba_server.people.person import Person

in_thread = trio.to_thread.run_sync


class Pins:
    def __init__(self, people: People) -> None:
        self._people = people
        self._one_at_a_time = trio.Lock()  # each takes 16 MB

    async def hashed(self, typed: str, salt: str = "") -> str:
        pin = checked_pin(typed)
        async with self._one_at_a_time:
            return await in_thread(_hashed, pin, salt or secrets.token_hex(16))

    async def check(self, owner: Person, typed: str) -> None:
        """A try counts before it is looked at, so that many at once gain nothing."""
        checked_pin(typed)
        if owner.pin_state != "set":
            raise Refusal("pin_locked") if owner.pin else Refusal("no_pin", name=owner.name)
        self._people.change(owner, wrong_pins=owner.wrong_pins + 1)
        left = limits.PIN_TRIES - owner.wrong_pins
        tried = await self.hashed(typed, salt=owner.pin.partition(":")[0])
        if not hmac.compare_digest(tried, owner.pin) or owner.id not in self._people.by_id:
            raise Refusal("pin_wrong", count=left) if left else Refusal("pin_locked")
        self._people.change(owner, wrong_pins=0)


def _hashed(pin: str, salt: str) -> str:
    return f"{salt}:{hashlib.scrypt(pin.encode(), salt=salt.encode(), n=2**14, r=8, p=1).hex()}"
