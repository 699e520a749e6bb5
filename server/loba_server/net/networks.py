"""This machine's networks, and the addresses to give to friends. Both change as laptops move."""

import re
import socket
from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Interface, IPv6Interface, ip_address, ip_interface
from typing import TypeAlias

import trio

LOOK_EVERY_SECONDS = 3

Interface: TypeAlias = IPv4Interface | IPv6Interface

# Linux and macOS give short names; Windows gives long ones ("vEthernet (Default Switch)").
_NOT_A_LAN = re.compile(
    r"^(docker|podman|br-|bridge|virbr|lx[cd]br|vmnet|vboxnet|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vethernet|vmware|vpn|tunnel|wireguard|tailscale|zerotier"
)


class Networks:
    def __init__(self, bound_ip: str, port: int) -> None:
        self.bound, self.port = ip_address(bound_ip), port
        self._interfaces = [] if self.bound.is_loopback else _interfaces() or []

    @property
    def addresses(self) -> tuple[str, ...]:
        """The likeliest first."""
        ips = [self.bound]
        if self.bound.is_unspecified:
            ours = [each.ip for each in self._interfaces if each.version == self.bound.version]
            # An IPv6 link-local address needs the name of the friend's own adapter.
            ips = [
                ip for ip in ours if not (ip.is_loopback or (ip.version == 6 and ip.is_link_local))
            ]
            ips = ips or [ip_address("127.0.0.1" if self.bound.version == 4 else "::1")]
        return tuple(
            f"[{ip}]:{self.port}" if ip.version == 6 else f"{ip}:{self.port}" for ip in ips
        )

    def is_neighbour(self, ip: str) -> bool:
        return any(
            IPv4Address(ip) in each.network and (self.bound.is_unspecified or self.bound == each.ip)
            for each in self._interfaces
        )

    async def watch(self, on_change: Callable[[tuple[str, ...]], None]) -> None:
        while not self.bound.is_loopback:
            await trio.sleep(LOOK_EVERY_SECONDS)
            before = self.addresses
            # In a thread: Windows takes tens of milliseconds to list its adapters.
            found = await trio.to_thread.run_sync(_interfaces, abandon_on_cancel=True)
            self._interfaces = self._interfaces if found is None else found
            if self.addresses != before:
                on_change(self.addresses)


def _interfaces() -> list[Interface] | None:
    """Those that are up, the likeliest to be the LAN first. None if the system will not say."""
    import psutil  # a server on the loopback never needs it

    try:
        states, adapters = psutil.net_if_stats(), psutil.net_if_addrs()
    except (OSError, RuntimeError):  # in a sandbox; on Windows, while an adapter changes
        return None
    down = {name for name, state in states.items() if not state.isup}
    found = [
        (_interface(each.address, each.netmask), name)
        for name, addresses in adapters.items()
        for each in addresses
        if each.family in (socket.AF_INET, socket.AF_INET6) and name not in down
    ]
    return [interface for interface, _ in sorted(found, key=lambda each: _unlikeliness(*each))]


def _interface(ip: str, netmask: str | None) -> Interface:
    """Windows gives no netmask for IPv6."""
    bits = int(ip_address(netmask)).bit_count() if netmask else 64 if ":" in ip else 32
    return ip_interface((ip.partition("%")[0], bits))


def _unlikeliness(interface: Interface, adapter: str) -> tuple[bool, ...]:
    has_no_neighbours = interface.network.num_addresses <= 2
    is_virtual = bool(_NOT_A_LAN.search(adapter.lower()))
    return has_no_neighbours, interface.is_link_local, is_virtual, not interface.is_private
