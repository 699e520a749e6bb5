"""Which `Host` is this machine. Any other is some site that has pointed its name at us."""

import re
import socket
from collections.abc import Collection, Iterable
from ipaddress import ip_address

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+?)\.?)(?::[0-9]{1,5})?")


def local_name() -> str:
    """By which phones and most computers find this one, with no DNS."""
    return f"{socket.gethostname().lower().partition('.')[0]}.local"


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(localhost|127(\.[0-9]+){3}|\[::1\])(:[0-9]+)?", host.lower()))


def own_names(further: Iterable[str]) -> set[str]:
    name = socket.gethostname().lower()
    return {
        "localhost",
        name,
        name.partition(".")[0],
        local_name(),
        *(n.lower().rstrip(".") for n in further),
    }


def is_ours(host: str, names: Collection[str]) -> bool:
    if not (parts := _HOST.fullmatch(host.lower())):
        return False
    try:
        ip_address(parts[1] or parts[2])
    except ValueError:
        return parts[2] in names
    return True
