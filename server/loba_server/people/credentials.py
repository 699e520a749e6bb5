"""The secrets that a hello may carry: the gateway's key, the password, the organizer's code."""

from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple

from loba_common.refusal import Refusal
from loba_protocol.people import Hello
from loba_protocol.text import clean
from loba_server import limits
from loba_server.config import Config
from loba_server.people.guesses import Guesses, matches
from loba_server.people.organizer_code import as_typed
from loba_server.rate_limit import RateLimit


class Caller(NamedTuple):
    """What is known of a hello's sender before their name."""

    address: str
    local: bool
    organizer: bool


class Credentials:
    def __init__(self, config: Config, guesses: Guesses) -> None:
        self._config = config
        self._guesses = guesses
        self._hellos = RateLimit(limits.ADDRESS_HELLO_BURST, limits.ADDRESS_HELLOS_A_SECOND)

    async def check(self, peer_ip: str, hello: Hello) -> Caller:
        address = peer_ip if hello.gateway is None else self._guests_address(hello)
        config, here = self._config, ip_address(address).is_loopback
        codes = config.organizer_code, *config.earlier_codes * hello.screen
        guess = as_typed(hello.organizer or "")
        if here and hello.organizer:
            await self._guesses.wait(address)
            if any(matches(guess, as_typed(code)) for code in codes):
                return Caller(address, local=True, organizer=True)  # who needs no password
        # A proxy that hides where its guests come from would make them all seem to be here.
        if not (local := here and not config.public_url):
            await self._hellos.wait(address)
            self._hellos.spend(address)
        if password := config.password:
            if not hello.password:
                if here and hello.organizer:
                    self._guesses.was_wrong(address, "organizer's code")
                raise Refusal("password_needed")
            if not await self._guesses.is_right(address, "password", hello.password, password):
                raise Refusal("password_wrong")
        if hello.organizer is None or (hello.screen and not here):
            return Caller(address, local, organizer=False)
        code = as_typed(config.organizer_code)
        if not await self._guesses.is_right(address, "organizer's code", guess, code):
            raise Refusal("bad_organizer")
        return Caller(address, local, organizer=True)

    def _guests_address(self, hello: Hello) -> str:
        if not matches(hello.gateway or "", self._config.gateway_key):
            raise Refusal("bad_gateway")
        with suppress(ValueError):
            return clean(str(ip_address(hello.address or "")))
        raise Refusal("bad_field", field="address")
