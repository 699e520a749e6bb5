"""Answer a hello with a welcome, or refuse it; and see off those whose link has ended."""

import logging
import secrets
from itertools import count

from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.errors import error_for
from loba_protocol.features import FEATURES, WEB
from loba_protocol.people import Addresses, Hello, Proof, Prove, Welcome
from loba_protocol.tables import GiveSeat, SeatGiven
from loba_protocol.text import checked_name
from loba_protocol.tokens import fresh_proof, token_hash, token_proof
from loba_server import limits
from loba_server.config import Config
from loba_server.lobby.claims import PendingClaims
from loba_server.lobby.rule_sets import RuleSets
from loba_server.people.credentials import Caller, Credentials
from loba_server.people.directory import People, Person
from loba_server.people.guesses import Guesses
from loba_server.people.move_codes import MoveCodes
from loba_server.people.outbox import Outbox
from loba_server.people.penalties import Penalties
from loba_server.people.user import Online, User, broadcast
from loba_server.routes import Route, Routes
from loba_server.tables.changes import Changes
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.requests import owner_of
from loba_server.tables.watchers import Watchers, check_host

log = logging.getLogger(__name__)


class Entrance:
    def __init__(
        self,
        config: Config,
        people: People,
        online: Online,
        penalties: Penalties,
        tables: OpenTables,
        watchers: Watchers,
        claims: PendingClaims,
        rule_sets: RuleSets,
        changes: Changes,
    ) -> None:
        self._config, self._people, self._online = config, people, online
        self._penalties, self._tables, self._watchers = penalties, tables, watchers
        self._claims, self._rule_sets, self._changes = claims, rule_sets, changes
        guesses = Guesses()
        self._credentials, self._move_codes = Credentials(config, guesses), MoveCodes(guesses)
        self._features = tuple(each for each in FEATURES if config.web or each != WEB)
        self._addresses: tuple[str, ...] = ()
        self._screen_ids = count(-1, -1)
        self.routes: Routes = self._move_codes.routes | {GiveSeat: Route(self._give_seat)}

    async def admit(self, outbox: Outbox, hello: Hello) -> User:
        caller = await self._credentials.check(outbox.link.peer_ip, hello)
        token = hello.token
        if hello.screen:
            if len(self._online.screens) >= limits.SCREENS:
                raise Refusal("too_many_screens", most=limits.SCREENS)
            person, token = Person(next(self._screen_ids), ""), secrets.token_hex(24)
        else:
            if hello.code is not None:
                token = await self._move_codes.redeem(caller.address, hello.code)
            person, token = self._identify(outbox, caller, hello, token)
        user = User(outbox, person, *caller, token=token, window=hello.window)
        self._welcome(user)
        role = ", as the organizer" if user.organizer else ""
        log.info("%s is here, from %s%s", user.name or "A screen", user.address, role)
        return user

    def depart(self, user: User) -> None:
        """Their seat is kept."""
        self._online.remove(user)
        self._changes.note_move(user)
        if user.table:
            self._tables.at(user).attendance.release(user)

    def send_off(self, user: User, why: Refusal | None = None) -> None:
        if why:
            user.send(error_for(why))
        user.outbox.hang_up()
        self.depart(user)

    def prove(self, outbox: Outbox, request: Prove) -> Proof:
        if (device := self._people.device_starting_with(request.hint)) is None:
            raise Refusal("bad_token")
        ip, port = outbox.link.local_address
        return Proof(fresh_proof(device, request.nonce, ip, port), ip, port)

    def set_addresses(self, addresses: tuple[str, ...]) -> None:
        """Those at which friends can reach the server."""
        self._addresses = addresses
        broadcast(self._online.everyone, Addresses(addresses))

    def _identify(
        self, outbox: Outbox, caller: Caller, hello: Hello, token: str | None
    ) -> tuple[Person, str]:
        if token is None:
            name = checked_name(hello.name)
            person, rivals = self._people.called(name), self._people.namesakes(name)
        elif person := self._people.with_token(token):
            name, rivals = person.name, [] if person.device == token_hash(token) else [person]
            older = self._online.people.get(person.id)
            if hello.returning and older and older.token == token and older.window != hello.window:
                raise Refusal("replaced")
        else:
            raise Refusal("bad_token")
        # While somebody is connected or seated, their name opens only to the device in use.
        online = self._online.people
        holder = next(
            (r for r in rivals if r.id in online or self._tables.with_seat_of(r.id)), None
        )
        table = self._tables.with_seat_of(holder.id) if holder and holder.id not in online else None
        self._penalties.check_entry(caller, name, known=bool(token or table))
        if holder and table and hello.claim:
            self._claims.ask(table, holder.id, hello.claim, caller.address)
            broadcast(table.attendance.users.values(), SeatGiven(holder.name, to=holder.name))
            return holder, self._people.came(holder, None)
        if holder:
            proof = token_proof(holder.device, *outbox.link.local_address)
            if table:
                raise Refusal("name_seated", name=name, table=table.number, proof=proof, claim=1)
            raise Refusal("name_in_use", name=holder.name, proof=proof)
        person = person or self._people.add(name)
        self._people.rename(person, name)
        return person, self._people.came(person, token)

    def _welcome(self, user: User) -> None:
        table, offered = self._tables.with_seat_of(user.id), self._rule_sets.offered()
        if older := self._online.people.get(user.id):
            self.send_off(older, Refusal("replaced"))
        welcome = Welcome(
            protocol=PROTOCOL,
            name=user.name,
            token=user.token,
            server=self._config.name,
            addresses=self._addresses,
            presets=offered.presets,
            default_preset=self._config.presets.default,
            saved=offered.saved,
            table=table.number if table else None,
            features=self._features,
            organizer=user.organizer,
        )
        user.send(welcome)
        self._online.add(user)
        self._changes.note_arrival(user)
        if table:
            table.attendance.admit(user)

    def _give_seat(self, host: User, request: GiveSeat) -> None:
        """The watcher becomes the seat's absent owner."""
        table = self._tables.at(host)
        check_host(table, host)
        if table.setup.kept:  # the owner may be playing elsewhere
            raise Refusal("game_kept")
        owner = self._people.by_id[owner_of(table, request.seat)]
        if owner.id in table.attendance.users:
            raise Refusal("not_away", name=owner.name)
        watcher = self._watchers.named(table, request.name)
        log.info("%s's seat at table %d goes to %s", owner.name, table.number, watcher.name)
        broadcast(table.attendance.users.values(), SeatGiven(owner.name, to=watcher.name))
        self.depart(watcher)
        watcher.person, watcher.token = owner, self._people.came(owner, None)
        self._welcome(watcher)
