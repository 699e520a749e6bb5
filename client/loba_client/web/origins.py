"""Which `Host` is this machine. Any other is some site that has pointed its name at us."""

import re
import socket
from collections.abc import Collection, Iterable
from ipaddress import ip_address

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+?)\.?)(?::[0-9]{1,5})?")


def own_names(further: Iterable[str]) -> set[str]:
    name = socket.gethostname().lower()
    short = name.partition(".")[0]
    return {"localhost", name, short, f"{short}.local", *(n.lower().rstrip(".") for n in further)}


def is_ours(host: str, names: Collection[str]) -> bool:
    if not (parts := _HOST.fullmatch(host.lower())):
        return False
    try:
        ip_address(parts[1] or parts[2])
    except ValueError:
        return parts[2] in names
    return True
