"""Answer a hello with a welcome, or refuse it."""

import logging
import secrets
from collections.abc import Callable

from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.errors import error_for
from loba_protocol.features import FEATURES, WEB
from loba_protocol.people import Addresses, Hello, Proof, Prove, Welcome
from loba_protocol.tables import SeatGiven
from loba_protocol.text import checked_name
from loba_server import limits
from loba_server.config import Config
from loba_server.lobby.claims import PendingClaims
from loba_server.lobby.credentials import Credentials
from loba_server.lobby.identities import Identities
from loba_server.lobby.move_codes import MoveCodes
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.tables.outbox import Outbox
from loba_server.tables.table import Table
from loba_server.tables.user import User, broadcast

log = logging.getLogger(__name__)


class Admission:
    def __init__(
        self,
        config: Config,
        addresses: tuple[str, ...],
        credentials: Credentials,
        identities: Identities,
        move_codes: MoveCodes,
        claims: PendingClaims,
        whereabouts: Whereabouts,
        check_entry: Callable[[User, str, bool], None],
    ) -> None:
        self._config = config
        self._addresses = addresses
        self._credentials = credentials
        self._identities = identities
        self._move_codes = move_codes
        self._claims = claims
        self._whereabouts = whereabouts
        self._check_entry = check_entry
        self._features = tuple(each for each in FEATURES if config.web or each != WEB)

    async def admit(self, channel: Outbox, hello: Hello) -> User:
        user = await self._credentials.check(channel, hello)
        if hello.screen:
            self._admit_screen(user)
        elif hello.code is None:
            await self._admit_person(user, hello, hello.token)
        else:
            token = await self._move_codes.redeem(user.address, hello.code)
            await self._admit_person(user, hello, token)
        role = ", as the organizer" if user.organizer else ""
        log.info("%s is here, from %s%s", user.name or "A screen", user.address, role)
        return user

    async def prove(self, channel: Outbox, request: Prove) -> Proof:
        return await self._identities.proof(request, *channel.local_address)

    def announce(self, addresses: tuple[str, ...]) -> None:
        """The addresses for friends have changed."""
        self._addresses, here = addresses, self._whereabouts
        broadcast((*here.online.values(), *here.screens.values()), Addresses(addresses))

    def _admit_screen(self, user: User) -> None:
        if len(self._whereabouts.screens) >= limits.SCREENS:
            raise Refusal("too_many_screens", most=limits.SCREENS)
        user.screen = True
        self.welcome(user, "", secrets.token_hex(24), None)  # a token that is stored nowhere

    async def _admit_person(self, user: User, hello: Hello, token: str | None) -> None:
        name = checked_name(hello.name) if token is None else await self._identities.name_of(token)
        older, user.window = self._whereabouts.online.get(name), hello.window
        if hello.returning and older and older.token == token and older.window != hello.window:
            raise Refusal("replaced")
        held = self._identities.seat_to_claim(name, token)
        self._check_entry(user, name, bool(token or held))
        if hello.claim and held:
            self._admit_claimant(user, hello.claim, *held)
            return
        table = self._identities.seat_held_for(user.channel, name, token)
        self.welcome(user, name, token or self._identities.new_token(name), table)

    def _admit_claimant(self, user: User, nonce: str, table: Table, owner: str) -> None:
        self._claims.ask(table, owner, nonce, user.address)
        seat = table.seat_of[owner]
        name, token = table.record.names[seat], self._identities.new_token_for_seat(table, seat)
        broadcast(table.users.values(), SeatGiven(name, to=name))
        self.welcome(user, name, token, table)

    def welcome(self, user: User, name: str, token: str, table: Table | None) -> None:
        user.become(token, name)
        older = self._whereabouts.online.get(name)
        if older and older.name == name:
            older.send(error_for(Refusal("replaced")))
            older.channel.hang_up()
            self._whereabouts.depart(older, coming_back=True)
        presets = self._config.presets
        welcome = Welcome(
            protocol=PROTOCOL,
            name=name,
            token=token,
            server=self._config.name,
            addresses=self._addresses,
            presets=presets.by_name,
            default_preset=presets.default,
            saved=presets.saved,
            table=table.number if table else None,
            features=self._features,
            organizer=user.organizer,
        )
        user.send(welcome)
        self._whereabouts.arrive(user)
        if user.organizer:
            self._claims.refresh()
