"""What a person can change about themselves: their name, PIN, emblem and devices."""

import logging
from collections.abc import Callable

from loba_common.refusal import Refusal
from loba_protocol.people import SetEmblem, SetName, SetPin, SignOut, checked_pin
from loba_protocol.reactions import EMBLEMS
from loba_protocol.text import checked_name
from loba_server import limits
from loba_server.lobby.entrance import Entrance
from loba_server.people.directory import People
from loba_server.people.penalties import Penalties
from loba_server.people.person import Person
from loba_server.people.pins import Pins
from loba_server.people.profiles import Profiles
from loba_server.people.reception import Reception
from loba_server.people.user import User
from loba_server.rate_limit import RateLimit
from loba_server.routes import Route, Routes
from loba_server.tables.changes import Changes

log = logging.getLogger(__name__)


class OwnPages:
    def __init__(
        self,
        people: People,
        penalties: Penalties,
        pins: Pins,
        profiles: Profiles,
        reception: Reception,
        entrance: Entrance,
        rename: Callable[[Person, str], None],
        changes: Changes,
    ) -> None:
        self._people, self._penalties, self._pins = people, penalties, pins
        self._profiles, self._reception, self._entrance = profiles, reception, entrance
        self._rename, self._changes = rename, changes
        self._by_person = RateLimit(limits.OWN_CHANGE_BURST, 1 / limits.OWN_CHANGE_EVERY_SECONDS)
        self._by_address = RateLimit(limits.ADDRESS_CHANGE_BURST, limits.ADDRESS_CHANGES_A_SECOND)
        self.routes: Routes = {
            SetName: Route(self._set_name, heavy=True),
            SetPin: Route(self._set_pin, heavy=True),
            SetEmblem: Route(self._set_emblem, heavy=True),
            SignOut: Route(self._sign_out, for_outsiders=True),
        }

    async def _set_name(self, user: User, request: SetName) -> None:
        name = checked_name(request.name)
        self._penalties.check_speech(user)  # everybody reads a name
        await self._reception.make_way_for(name)
        user.check_still_here()
        others = (each for each in self._people.namesakes(name) if each is not user.person)
        if owner := next(others, None):
            raise Refusal("name_known", name=owner.name, free=self._people.free_name_like(name))
        self._check_pace(user)
        log.info("%s is now called %s", user.name, name)
        self._people.change(user.person, asked_for=0, claims=False)
        self._rename(user.person, name)

    async def _set_pin(self, user: User, request: SetPin) -> None:
        checked_pin(request.pin)
        self._check_pace(user)
        pin = await self._pins.hashed(request.pin)
        user.check_still_here()
        self._people.change(user.person, pin=pin, wrong_pins=0)
        self._profiles.tell(user.id)

    def _set_emblem(self, user: User, request: SetEmblem) -> None:
        if request.emblem not in ("", *EMBLEMS):
            raise Refusal("bad_field", field="emblem")
        self._people.change(user.person, emblem=request.emblem)
        if user.table:
            self._changes.note_table(user.table)

    def _sign_out(self, user: User, request: SignOut) -> None:
        wanted = user.device.id if request.device is None else request.device
        if (device := next((d for d in user.person.signed_in if d.id == wanted), None)) is None:
            raise Refusal("no_such_device")
        self._people.sign_out(device)
        if not user.person.signed_in:
            self._people.change(user.person, claims=False)
        if device is user.device:
            self._entrance.send_off(user, Refusal("signed_out"))
        self._profiles.tell(user.id)

    def _check_pace(self, user: User) -> None:
        if not (self._by_person.allows(user.id) and self._by_address.allows(user.address)):
            raise Refusal("too_often")
