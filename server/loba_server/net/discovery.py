"""Be found on the LAN: the addresses to give to friends, and answers to clients' probes."""

import logging
import re
import secrets
import socket
import sys
from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface, ip_address
from itertools import islice

import ifaddr
import trio

from loba_protocol import discovery
from loba_server import limits
from loba_server.config import Config
from loba_server.rate_limit import RateLimit
from loba_server.tables.user import User

log = logging.getLogger(__name__)

_NAMES_IN_ANSWER = 12
# Linux and macOS give short names; Windows gives the driver's ("Hyper-V Virtual Ethernet Adapter").
_VIRTUAL_ADAPTER = re.compile(r"^(docker|br-|bridge|virbr|vmnet|vboxnet|u?tun)|virtual|vpn")


def _adapters() -> list[ifaddr.Adapter]:
    try:
        return list(ifaddr.get_adapters())
    except OSError:  # a sandbox may forbid the question
        return []


def _interfaces() -> list[IPv4Interface]:
    """This machine's IPv4 interfaces, those likeliest to be the LAN first."""
    adapters = sorted(_adapters(), key=lambda a: bool(_VIRTUAL_ADAPTER.search(a.nice_name.lower())))
    found = [
        IPv4Interface((ip.ip, ip.network_prefix))
        for adapter in adapters
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return sorted(found, key=lambda interface: interface.is_link_local)


def addresses_for_friends(bound_ip: str, port: int) -> tuple[str, ...]:
    ips = [bound_ip]
    if bound_ip == "0.0.0.0":
        ips = [str(each.ip) for each in _interfaces() if not each.is_loopback] or ["127.0.0.1"]
    elif bound_ip == "::":
        own = [ip.ip[0] for adapter in _adapters() for ip in adapter.ips if ip.is_IPv6]
        ips = [ip for ip in own if ip != "::1" and not ip_address(ip).is_link_local] or ["::1"]
    return tuple(f"[{ip}]:{port}" if ":" in ip else f"{ip}:{port}" for ip in ips)


async def answer_probes(config: Config, online: Collection[User], bound_ip: str, port: int) -> None:
    bound = ip_address(bound_ip)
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
            await outbox.bind((bound_ip, 0))
        except OSError as error:
            log.warning("Friends must type the address: discovery is off (%s).", error.strerror)
            return
        while True:
            with suppress(OSError):
                datagram, sender = await inbox.recvfrom(len(discovery.PROBE))
                if not (discovery.is_probe(datagram) and rate_limit.allows()):
                    continue
                # In a thread: Windows takes tens of milliseconds to list its adapters.
                if await trio.to_thread.run_sync(_is_neighbour, sender[0], bound_ip):
                    await outbox.sendto(_answer(config, online, server_id, port), sender)


def _is_neighbour(sender_ip: str, bound_ip: str) -> bool:
    return any(
        IPv4Address(sender_ip) in interface.network and bound_ip in ("0.0.0.0", str(interface.ip))
        for interface in _interfaces()
    )


def _answer(config: Config, online: Collection[User], server_id: str, port: int) -> bytes:
    locked = bool(config.password)
    shown = islice(online, 0 if locked else _NAMES_IN_ANSWER)
    names = tuple(user.name for user in shown)
    return discovery.encode_answer(
        discovery.Answer(server_id, config.name, port, len(online), names, locked)
    )
