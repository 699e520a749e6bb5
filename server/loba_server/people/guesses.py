"""Check guesses at secrets, slowly for an address that has guessed wrong."""

import hmac
import logging

from loba_protocol.tokens import token_hash
from loba_server import limits
from loba_server.rate_limit import RateLimit

log = logging.getLogger(__name__)


class Guesses:
    def __init__(self) -> None:
        self._wrong = RateLimit(1, 1 / limits.GUESS_SECONDS)

    async def wait(self, address: str) -> None:
        """A right guess waits too, or opening many connections would show it by its speed."""
        await self._wrong.wait(address)

    def was_wrong(self, address: str, what: str) -> None:
        self._wrong.spend(address)
        log.warning("Wrong %s from %s", what, address)

    async def is_right(self, address: str, what: str, guess: str, secret: str) -> bool:
        await self.wait(address)
        if not (right := matches(guess, secret)):
            self.was_wrong(address, what)
        return right


def matches(guess: str, secret: str) -> bool:
    # Hashes are of one length, so the comparison does not betray the secret's.
    return bool(secret) and hmac.compare_digest(token_hash(guess), token_hash(secret))
