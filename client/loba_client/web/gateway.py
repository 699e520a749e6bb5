"""Take the connections that the server pipes here, and answer their HTTP requests."""

import asyncio
import hmac
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ipaddress import ip_address
from weakref import WeakKeyDictionary

from aiohttp import web
from aiohttp.http import HttpProcessingError

from loba_client.texts import Phrase, ProblemError
from loba_client.web import files, limits, origins
from loba_client.web.pacing import Pacer
from loba_client.web.proxies import UNKNOWN, visitor_of
from loba_client.web.socket import serve_page
from loba_client.web.transfers import Transfers
from loba_protocol.gateway import GatewayConfig

_FIRST_LINE_BYTES = 256


class _FirstLine(asyncio.Protocol):
    """The server opens each connection with its key and the guest's address. HTTP follows."""

    def __init__(self, key: str, protocol_for: Callable[[object, str], asyncio.Protocol]) -> None:
        self._key = key.encode()
        self._protocol_for = protocol_for
        self._received = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._late = asyncio.get_running_loop().call_later(limits.OPENING_SECONDS, transport.close)

    def data_received(self, data: bytes) -> None:
        self._received += data
        line, ended, rest = self._received.partition(b"\n")
        if not ended and len(line) < _FIRST_LINE_BYTES:
            return
        self._late.cancel()
        key, _, address = line.partition(b" ")
        if not (ended and hmac.compare_digest(key, self._key)):
            self._transport.close()
            return
        protocol = self._protocol_for(self._transport, address.decode(errors="replace").strip())
        self._transport.set_protocol(protocol)
        protocol.connection_made(self._transport)
        protocol.data_received(rest)


class _Gateway:
    def __init__(self, config: GatewayConfig) -> None:
        self._config = config
        self._names = origins.own_names(config.names)
        self._addresses: WeakKeyDictionary[object, str] = WeakKeyDictionary()  # by transport
        self._pages: Counter[str] = Counter()
        self._pacer, self._transfers = Pacer(), Transfers()
        log = logging.getLogger(__name__)
        log.addFilter(_is_our_fault)
        self.http = web.Server(
            self._answer, access_log=None, logger=log, keepalive_timeout=limits.REQUEST_SECONDS
        )

    def protocol_for(self, transport: object, address: str) -> asyncio.Protocol:
        self._addresses[transport] = address
        return self.http()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        peer = self._addresses[request.transport] if request.transport else UNKNOWN
        try:
            address, origin = visitor_of(request, peer, self._config)
        except ProblemError as problem:
            return files.refusal(request, 421, problem.words)
        host = request.headers.get("Host", "")
        if origin != self._config.public_url and not origins.is_ours(host, self._names):
            return files.refusal(request, 421, Phrase("web.wrong_host"))
        if (transferred := await self._transfers.answer(request)) is not None:
            return transferred
        if request.method not in ("GET", "HEAD"):
            return files.refusal(request, 405, Phrase("web.no_such_page"))
        if request.path == "/why":
            return files.why_no_socket(request, origin)
        if request.path.rstrip("/") == "/host" and not ip_address(address).is_loopback:
            return files.refusal(request, 403, Phrase("refusal.not_at_the_server"))
        if request.path != "/socket":
            return files.answer(request)
        if request.headers.get("Origin", "").lower() != origin:
            return files.refusal(request, 403, Phrase("web.wrong_origin"))
        if self._pages[address] >= limits.PAGES_AN_ADDRESS:
            return files.refusal(request, 429, Phrase("web.too_many_pages"))
        self._pages[address] += 1
        try:
            return await serve_page(request, self._config, address, self._pacer, self._transfers)
        finally:
            self._pages -= Counter([address])


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A guest's malformed request, or dropped link, must not be able to fill the log."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | ConnectionResetError)


@asynccontextmanager
async def open_gateway(config: GatewayConfig) -> AsyncIterator[int]:
    """Gives its port, which is on loopback."""
    gateway = _Gateway(config)
    listening = await asyncio.get_running_loop().create_server(
        lambda: _FirstLine(config.key, gateway.protocol_for), "127.0.0.1", 0, backlog=1024
    )
    try:
        yield listening.sockets[0].getsockname()[1]
    finally:
        listening.close()
        await gateway.http.shutdown(0.1)
