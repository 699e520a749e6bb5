"""Open a TCP connection to whichever of a host's addresses answers first (RFC 8305)."""

import asyncio
import socket
from functools import partial
from itertools import chain, zip_longest
from typing import Any

from loba_client.net.address import Address
from loba_client.tasks import in_thread

HEAD_START_SECONDS = 0.25


async def connect(address: Address, failures: list[OSError]) -> socket.socket:
    """`failures` gains each address's error, which says more than a timeout of the whole would."""
    # asyncio's own resolver could hold up the program's exit.
    found = await in_thread(partial(socket.getaddrinfo, *address, type=socket.SOCK_STREAM))
    families = [[each for each in found if (each[0] == found[0][0]) is it] for it in (True, False)]
    untried = [each for each in chain(*zip_longest(*families)) if each]
    running: set[asyncio.Task[socket.socket]] = set()
    try:
        while untried or running:
            if untried:
                family, *_, target = untried.pop(0)
                running.add(asyncio.create_task(_connect(family, target)))
            patience = HEAD_START_SECONDS if untried else None
            done, _ = await asyncio.wait(running, timeout=patience, return_when="FIRST_COMPLETED")
            for attempt in done:
                running.remove(attempt)
                try:
                    return attempt.result()
                except OSError as error:
                    failures.append(error)
    finally:
        for attempt in running:
            if not attempt.cancel() and not attempt.exception():
                attempt.result().close()
    raise failures[-1]


async def _connect(family: int, target: Any) -> socket.socket:
    sock = socket.socket(family)
    try:
        sock.setblocking(False)
        await asyncio.get_running_loop().sock_connect(sock, target)
    except BaseException:
        sock.close()
        raise
    return sock
