"""The secrets that a hello may carry: the gateway's key, the password, the organizer's code."""

from contextlib import suppress
from ipaddress import ip_address

from loba_common.refusal import Refusal
from loba_protocol.people import Hello
from loba_protocol.text import clean
from loba_server import limits
from loba_server.config import Config
from loba_server.lobby.guesses import Guesses, matches
from loba_server.lobby.organizer_code import as_typed
from loba_server.rate_limit import RateLimit
from loba_server.tables.outbox import Outbox
from loba_server.tables.user import User


class Credentials:
    def __init__(self, config: Config, guesses: Guesses) -> None:
        self._config = config
        self._guesses = guesses
        self._hellos = RateLimit(limits.ADDRESS_HELLO_BURST, limits.ADDRESS_HELLOS_A_SECOND)

    async def check(self, channel: Outbox, hello: Hello) -> User:
        """Gives a user who has no name yet."""
        address = channel.peer_ip if hello.gateway is None else self._guests_address(hello)
        user = User(channel, address)
        if not user.local:
            await self._hellos.wait(address)
            self._hellos.spend(address)
        if password := self._config.password:
            if not hello.password:
                raise Refusal("password_needed")
            if not await self._guesses.is_right(address, "password", hello.password, password):
                raise Refusal("password_wrong")
        if hello.organizer is not None and not hello.screen:
            guess, code = as_typed(hello.organizer), as_typed(self._config.organizer_code)
            user.organizer = await self._guesses.is_right(address, "organizer's code", guess, code)
            if not user.organizer:
                raise Refusal("bad_organizer")
        return user

    def _guests_address(self, hello: Hello) -> str:
        if not matches(hello.gateway or "", self._config.gateway_key):
            raise Refusal("bad_gateway")
        with suppress(ValueError):
            return clean(str(ip_address(hello.address or "")))
        raise Refusal("bad_field", field="address")
