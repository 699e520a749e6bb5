"""Look for servers on the LAN."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import IPv4Interface, ip_address

import psutil

from loba_client.net.address import Address
from loba_client.net.link import may_lack_permission
from loba_client.texts import Phrase, ProblemError
from loba_protocol.discovery import DISCOVERY_PORT, PROBE, Answer, decode_answer

# Wi-Fi drops broadcasts freely, so each is sent more than once.
_ROUNDS = 3
_ROUND_SECONDS = 0.2
_MOST_SERVERS = 50


async def find_servers() -> list[tuple[Address, Answer]]:
    """Raises `ProblemError` if the system seems to forbid the search."""
    failures: list[OSError] = []
    sent = False
    found: dict[str, tuple[Address, Answer]] = {}
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
        sock.setblocking(False)
        sock.bind(("0.0.0.0", 0))
        for _ in range(_ROUNDS):
            for target in _broadcast_addresses():
                try:
                    sock.sendto(PROBE, (target, DISCOVERY_PORT))
                except OSError as error:  # as a rule, an interface that is down
                    failures.append(error)
                else:
                    sent |= not ip_address(target).is_loopback
            await asyncio.sleep(_ROUND_SECONDS)
            for _ in range(_MOST_SERVERS):
                with suppress(OSError):
                    datagram, (ip, _) = sock.recvfrom(len(PROBE))
                    if answer := decode_answer(datagram):
                        found.setdefault(answer.id, (Address(ip, answer.port), answer))
    if not (found or sent) and any(map(may_lack_permission, failures)):
        raise ProblemError(Phrase("find.local_network"))
    return sorted(found.values(), key=lambda server: (server[1].name, server[0]))


def _broadcast_addresses() -> list[str]:
    """One for each subnet: 255.255.255.255 fails where there is no default route."""
    try:
        adapters = psutil.net_if_addrs()
    except (OSError, RuntimeError):  # in a sandbox; on Windows, while an adapter changes
        return []
    interfaces = [
        IPv4Interface((each.address, each.netmask or 32))
        for addresses in adapters.values()
        for each in addresses
        if each.family == socket.AF_INET
    ]
    interfaces.sort(key=lambda interface: interface.is_loopback)
    return [
        str(each.ip if each.is_loopback else each.network.broadcast_address) for each in interfaces
    ]
