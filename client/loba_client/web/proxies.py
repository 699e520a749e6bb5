"""Who a request is from, when a proxy may have passed it on."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import web

from loba_client.texts import Phrase, ProblemError
from loba_client.web import origins
from loba_protocol.gateway import GatewayConfig

# For a guest whose address says that they are the server's own machine, which they may not be.
UNKNOWN = "0.0.0.0"
_MARKS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


class Visitor(NamedTuple):
    address: str
    origin: str  # of the page, if all is set up rightly


def visitor_of(request: web.BaseRequest, peer: str, config: GatewayConfig) -> Visitor:
    """Raises `ProblemError` for a proxy that is set up wrongly."""
    headers, host = request.headers, request.headers.get("Host", "").lower()
    forwarded, here = any(mark in headers for mark in _MARKS), _ip(peer).is_loopback
    public = f"https://{host.removesuffix(':443')}" == config.public_url
    if not (public or (forwarded and (here or peer in config.proxies))):
        elsewhere = here and not origins.is_loopback(host)
        return Visitor(UNKNOWN if elsewhere else peer, f"http://{host}")
    if peer not in config.proxies:
        raise ProblemError(Phrase("proxy.unnamed", address=peer))
    if not public:
        raise ProblemError(Phrase("proxy.host", host=urlsplit(config.public_url).netloc))
    try:
        # Whatever stands before the proxy's own entry is the guest's to make up.
        guest = _ip(",".join(headers.getall("X-Forwarded-For", "")).rpartition(",")[2].strip())
    except ValueError:
        raise ProblemError(Phrase("proxy.address")) from None
    if headers.get("X-Forwarded-Proto", "").lower() != "https":
        raise ProblemError(Phrase("proxy.https"))
    return Visitor(UNKNOWN if guest.is_loopback else str(guest), config.public_url)


def _ip(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address
