"""Let whoever sits at the server's terminal confirm a claim to a seat."""

import logging
import os
import signal
import sys
from itertools import count
from weakref import WeakValueDictionary

import trio

from loba_common.refusal import Refusal
from loba_server.lobby.claims import Pending, PendingClaims

log = logging.getLogger(__name__)


async def confirm_claims(claims: PendingClaims, terminal: int) -> None:
    """Each claim has a number of its own, so that an answer never lands on a later one."""
    asked: WeakValueDictionary[str, Pending] = WeakValueDictionary()
    numbers, first = count(10), trio.Event()

    def ask(pending: Pending) -> None:
        asked[number := str(next(numbers))] = pending
        log.info("If that is %s, type %s and Enter to give the seat", pending.claim.name, number)
        first.set()

    claims.on_new = ask
    await first.wait()
    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or a read stops a server in the background
    while typed := await _read(terminal):
        for number in typed.decode(errors="replace").split():
            try:
                claims.decide(asked[number], "The server's owner", accept=True)
            except (KeyError, Refusal):
                log.info("No claim with that number is waiting")


async def _read(terminal: int) -> bytes:
    while True:
        try:
            return await trio.to_thread.run_sync(os.read, terminal, 1024, abandon_on_cancel=True)
        except OSError:  # in the background
            await trio.sleep(1)
