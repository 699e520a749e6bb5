"""Find the server that has our key, wherever it is now."""

import asyncio
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import Any

from loba_client.net.address import Address, parse_address
from loba_client.net.link import Link
from loba_client.texts import Phrase, ProblemError
from loba_protocol.basics import Ping

# Most breaks are over by then, and need no search.
HEAD_START_SECONDS = 0.5
_MOST_ADDRESSES = 8
STRANGER = "moved.stranger"


def check_key(expected: str, shown: str, address: Address) -> None:
    if expected and shown != expected:
        raise ProblemError(Phrase(STRANGER, address=str(address)))


async def locate(key: str, last: Address, offered: Sequence[str]) -> Address:
    """Raises the `ProblemError` of the last known address if the server is nowhere."""
    if last.is_loopback:  # which never changes
        return await _check(key, last)
    return await _first_found(_check(key, last), _search(key, last, offered))


async def _search(key: str, last: Address, offered: Sequence[str]) -> Address:
    from loba_client.net.discovery import find_servers

    await asyncio.sleep(HEAD_START_SECONDS)
    candidates: set[Address] = set()
    with suppress(ProblemError, OSError):
        candidates.update(address for address, _ in await find_servers())
    for text in offered[:_MOST_ADDRESSES]:
        with suppress(ProblemError):
            candidates.add(parse_address(text))
    return await _first_found(*(_check(key, each) for each in candidates - {last}))


async def _check(key: str, address: Address) -> Address:
    def ping(shown: str) -> Ping:
        check_key(key, shown, address)
        return Ping()

    link, _ = await Link.dial(address, ping)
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
