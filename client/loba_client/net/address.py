"""A server's address, as people type it."""

import re
from ipaddress import ip_address
from typing import NamedTuple

from loba_client.texts import Phrase, ProblemError
from loba_protocol import DEFAULT_PORT

_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        return self.host == "localhost" or (_is_ip(self.host) and ip_address(self.host).is_loopback)


def parse_address(typed: str) -> Address:
    text = re.sub(r"\s*([:.])\s*", r"\1", typed.strip().strip("\"'"))
    # An adapter's name, as in fe80::1%enP4p1s0, is the one part where case matters.
    text = re.sub(r"\A[^%]*", lambda start: start[0].lower(), text)
    text = re.sub(r"\A(?:loba-client\s+)?(?:[a-z]+://)?", "", text).rstrip("/")
    if _is_ip(text):
        return Address(text)
    parts = re.fullmatch(r"(?:\[(.+)\]|([^:\s]+))(?:(?::|\s+)(\S+))?", text)
    host = (parts[1] or parts[2]) if parts else ""
    # The resolver would read `192.168.1` or `7777` as some other machine's address.
    looks_numeric = re.fullmatch(r"[\d.]+", host)
    if not parts or not (_is_ip(host) or (_HOST_NAME.fullmatch(host) and not looks_numeric)):
        raise ProblemError(Phrase("problem.address", typed=typed.strip()))
    port = parts[3] or str(DEFAULT_PORT)
    if not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) <= 65535):
        raise ProblemError(Phrase("problem.port", typed=port))
    return Address(host, int(port))


def _is_ip(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
