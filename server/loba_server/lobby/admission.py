"""Answer a hello with a welcome, or refuse it."""

import logging

from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.errors import error_for
from loba_protocol.features import FEATURES
from loba_protocol.messages import Welcome
from loba_protocol.requests import Hello
from loba_protocol.text import checked_name
from loba_protocol.tokens import token_hash
from loba_server.config import Config
from loba_server.lobby.guesses import Guesses
from loba_server.lobby.identities import Identities
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.tables.compatibility import check_client, presets_for
from loba_server.tables.outbox import Outbox
from loba_server.tables.table import Table
from loba_server.tables.user import User

log = logging.getLogger(__name__)


class Admission:
    def __init__(
        self,
        config: Config,
        addresses: tuple[str, ...],
        identities: Identities,
        whereabouts: Whereabouts,
    ) -> None:
        self._config = config
        self._addresses = addresses
        self._identities = identities
        self._whereabouts = whereabouts
        self._guesses = Guesses()

    async def admit(self, channel: Outbox, hello: Hello) -> User:
        await self._check_password(channel.peer_ip, hello.password)
        user = User(channel, frozenset(hello.features).intersection(FEATURES))
        token = hello.token
        name = checked_name(hello.name) if token is None else await self._identities.name_of(token)
        if table := self._identities.seat_held_for(channel, name, token):
            check_client(user.features, table.needs)
        self.welcome(user, name, token or self._identities.new_token(name), table)
        log.info("%s is here, from %s", name, channel.peer_ip)
        return user

    def welcome(self, user: User, name: str, token: str, table: Table | None) -> None:
        user.become(token_hash(token), name)
        if older := self._whereabouts.online.get(user.likeness):
            older.send(error_for(Refusal("replaced")))
            older.channel.hang_up()
            self._whereabouts.depart(older, coming_back=True)
        presets = presets_for(user.features, self._config.presets)
        welcome = Welcome(
            protocol=PROTOCOL,
            name=name,
            token=token,
            server=self._config.name,
            addresses=self._addresses,
            presets=presets.by_name,
            default_preset=presets.default,
            table=table.number if table else None,
            features=FEATURES,
        )
        user.send(welcome)
        self._whereabouts.arrive(user)

    async def _check_password(self, address: str, guess: str | None) -> None:
        if password := self._config.password:
            if not guess:
                raise Refusal("password_needed")
            if not await self._guesses.is_right(address, "password", guess, password):
                raise Refusal("password_wrong")
