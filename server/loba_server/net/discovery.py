"""Be found on the LAN: answer clients' probes."""

import logging
import secrets
import socket
import sys
from collections.abc import Collection
from contextlib import suppress
from itertools import islice

import trio

from loba_protocol import discovery
from loba_server import limits
from loba_server.config import Config
from loba_server.net.networks import Networks
from loba_server.people.user import User
from loba_server.rate_limit import RateLimit

log = logging.getLogger(__name__)

_NAMES_IN_ANSWER = 12


async def answer_probes(config: Config, online: Collection[User], networks: Networks) -> None:
    bound, port = networks.bound, networks.port
    if bound.is_loopback or bound.version != 4:
        return
    server_id = secrets.token_hex(8)
    rate_limit = RateLimit(limits.PROBE_BURST, limits.PROBES_A_SECOND)
    with (
        trio.socket.socket(type=socket.SOCK_DGRAM) as inbox,
        trio.socket.socket(type=socket.SOCK_DGRAM) as outbox,
    ):
        try:
            # Shared, so that every server on this machine hears a broadcast.
            inbox.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
            if sys.platform == "darwin":
                inbox.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
            await inbox.bind(("0.0.0.0", discovery.DISCOVERY_PORT))
            # Clients connect to an answer's source, which must be an address that we listen on.
            await outbox.bind((str(bound), 0))
        except OSError as error:
            log.warning("Friends must type the address: discovery is off (%s).", error.strerror)
            return
        while True:
            with suppress(OSError):
                datagram, sender = await inbox.recvfrom(len(discovery.PROBE))
                if not (discovery.is_probe(datagram) and rate_limit.allows()):
                    continue
                if networks.is_neighbour(sender[0]):
                    await outbox.sendto(_answer(config, online, server_id, port), sender)


def _answer(config: Config, online: Collection[User], server_id: str, port: int) -> bytes:
    locked = bool(config.password)
    shown = islice(online, 0 if locked else _NAMES_IN_ANSWER)
    names = tuple(user.name for user in shown)
    return discovery.encode_answer(
        discovery.Answer(server_id, config.name, port, len(online), names, locked)
    )
