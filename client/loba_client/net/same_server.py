"""Find the server that gave us our token, wherever it is now, and know it from any other."""

import asyncio
import os
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from loba_client.net.address import Address, parse_address
from loba_client.net.link import Link
from loba_client.texts import Phrase, ProblemError, refusal_phrase
from loba_protocol.basics import Error, Ping
from loba_protocol.people import Proof, Prove, Welcome
from loba_protocol.tokens import HINT_CHARS, fresh_proof, token_hash

# Most breaks are over by then, and need no search.
HEAD_START_SECONDS = 0.5
_MOST_ADDRESSES = 8
STRANGER = "moved.stranger"


class SameServer:
    def __init__(self, address: Address, link: Link, welcome: Welcome) -> None:
        self.address = address
        self.token = welcome.token
        self.offered = welcome.addresses
        # Behind a forwarded port, a server does not know the address that we dial.
        self._forwarded = address if str(Address(*link.peer)) not in self.offered else None

    async def vet(self, link: Link, address: Address) -> None:
        """The proof is bound to the address, so whoever passes our question on gains nothing."""
        hashed, nonce = token_hash(self.token), os.urandom(16).hex()
        link.send(Prove(hashed[:HINT_CHARS], nonce))
        answer = await link.receive()
        if isinstance(answer, Error) and answer.code in ("limit", "storage", "stopping"):
            raise ProblemError(refusal_phrase(answer))
        if isinstance(answer, Proof):
            ip, port = (answer.ip, answer.port) if address == self._forwarded else link.peer
            if answer.proof == fresh_proof(hashed, nonce, ip, port):
                return
        raise ProblemError(Phrase(STRANGER, address=str(address)))

    async def locate(self) -> Address:
        """Raises the `ProblemError` of the last known address if the server is nowhere."""
        return await _first_found(self._check(self.address), self._search())

    async def _search(self) -> Address:
        from loba_client.net.discovery import find_servers

        await asyncio.sleep(HEAD_START_SECONDS)
        candidates: set[Address] = set()
        with suppress(ProblemError, OSError):
            candidates.update(address for address, _ in await find_servers())
        for text in self.offered[:_MOST_ADDRESSES]:
            with suppress(ProblemError):
                candidates.add(parse_address(text))
        return await _first_found(*map(self._check, candidates - {self.address}))

    async def _check(self, address: Address) -> Address:
        link, _ = await Link.dial(address, Ping(), self.vet)
        link.close()
        return address


async def _first_found(*jobs: Coroutine[Any, Any, Address]) -> Address:
    """If all fail, raises the problem of the first."""
    tasks = list(map(asyncio.create_task, jobs))
    if not tasks:
        raise ProblemError(Phrase("find.none"))
    try:
        for attempt in asyncio.as_completed(tasks):
            with suppress(ProblemError):
                return await attempt
        return tasks[0].result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
