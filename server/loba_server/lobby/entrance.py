"""Answer a hello with a welcome, or refuse it; and see off those whose link has ended."""

import logging
import secrets
from itertools import count

from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.errors import error_for
from loba_protocol.features import FEATURES, WEB
from loba_protocol.people import Addresses, Hello, Welcome
from loba_protocol.text import clean
from loba_server import limits
from loba_server.config import Config
from loba_server.lobby.rule_sets import RuleSets
from loba_server.people.credentials import Caller, Credentials
from loba_server.people.directory import People
from loba_server.people.outbox import Outbox
from loba_server.people.penalties import Penalties
from loba_server.people.person import Device, Person
from loba_server.people.profiles import Profiles
from loba_server.people.reception import Reception
from loba_server.people.user import Online, User, broadcast, notify
from loba_server.tables.changes import Changes
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.watchers import take_back

log = logging.getLogger(__name__)

_LABEL_CHARS = 24


class Entrance:
    def __init__(
        self,
        config: Config,
        people: People,
        online: Online,
        penalties: Penalties,
        credentials: Credentials,
        reception: Reception,
        profiles: Profiles,
        tables: OpenTables,
        rule_sets: RuleSets,
        changes: Changes,
    ) -> None:
        self._config, self._people, self._online = config, people, online
        self._penalties, self._credentials, self._reception = penalties, credentials, reception
        self._profiles, self._tables = profiles, tables
        self._rule_sets, self._changes = rule_sets, changes
        self._features = tuple(each for each in FEATURES if config.web or each != WEB)
        self._addresses: tuple[str, ...] = ()
        self._screen_ids = count(-1, -1)

    async def admit(self, outbox: Outbox, hello: Hello) -> User:
        caller = await self._credentials.check(outbox.link.peer_ip, hello)
        if hello.screen:
            self.welcome(user := self._screen(outbox, caller))
        else:
            device, token = await self._reception.recognize(caller, hello)
            person, last_used = self._people.by_id[device.person], device.used
            self._people.use(device, clean(hello.device)[:_LABEL_CHARS].strip())
            if caller.organizer:
                self._people.change(person, organizer=True)
            user = User(outbox, person, device, *caller, token, hello.window)
            self.welcome(user, last_used)
            notify([user] if person.pin_state == "locked" else [], "pin_locked")
        role = ", as the organizer" if user.organizer else ""
        log.info("%s is here, from %s%s", user.name or "A screen", user.address, role)
        return user

    def welcome(self, user: User, last_used: int = 0) -> None:
        """Also for one who has just departed, to come in anew on the same link."""
        for each in self._tables.by_number.values():
            if user.id in each.lenders and not self._tables.with_seat_of(user.id):
                take_back(each, user)
        table, offered = self._tables.with_seat_of(user.id), self._rule_sets.offered()
        if older := self._online.people.get(user.id):
            if older.device.signed_out:
                self.send_off(older, Refusal("signed_out"))
            else:
                _tell_of_devices(older, since=older.device.used)
                self.send_off(older, Refusal("replaced"))
        user.outside = self._penalties.keeps_outside(user.person) and not user.organizer
        asked_for = self._people.by_id.get(user.person.asked_for)
        welcome = Welcome(
            protocol=PROTOCOL,
            name=user.name,
            token=user.token,
            server=self._config.name,
            addresses=self._addresses,
            presets=offered.presets,
            default_preset=self._config.presets.default,
            saved=offered.saved,
            choices=offered.choices,
            table=table.number if table else None,
            features=self._features,
            organizer=user.organizer,
            asked_for=asked_for.name if asked_for else "",
            public_url=self._config.public_url,
        )
        user.send(welcome)
        if not user.screen:
            self._profiles.tell_user(user)
            _tell_of_devices(user, since=last_used or user.device.used)
        self._online.add(user)
        self._changes.note_arrival(user)
        if table:
            table.attendance.admit(user)

    def depart(self, user: User) -> None:
        """Their seat is kept."""
        self._online.remove(user)
        self._changes.note_move(user)
        if user.table:
            self._tables.at(user).attendance.release(user)

    def send_off(self, user: User, why: Refusal) -> None:
        user.send(error_for(why))
        user.outbox.hang_up()
        self.depart(user)

    def let_outsiders_in(self) -> None:
        for user in [each for each in self._online.people.values() if each.outside]:
            self.depart(user)
            self.welcome(user)

    def set_addresses(self, addresses: tuple[str, ...]) -> None:
        """Those at which friends can reach the server."""
        self._addresses = addresses
        broadcast(self._online.everyone, Addresses(addresses))

    def _screen(self, outbox: Outbox, caller: Caller) -> User:
        if len(self._online.screens) >= limits.SCREENS:
            raise Refusal("too_many_screens", most=limits.SCREENS)
        nobody = Person(next(self._screen_ids), "")
        return User(outbox, nobody, Device("", nobody.id, 0), *caller, secrets.token_hex(24))


def _tell_of_devices(user: User, since: int) -> None:
    """Even of one that has signed out again, or a thief could wipe their tracks."""
    for device in user.person.devices:
        if device.added > since and device is not user.device:
            notify([user], "new_device", device=device.label or "?")
