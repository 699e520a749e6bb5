"""Hand a browser's connection on to the web gateway, unread."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

import trio

from loba_server import limits
from loba_server.net.gateway import Gateway
from loba_server.rate_limit import RateLimit

# No frame begins like this, as its length would be far beyond the limit.
_METHODS = (b"GET ", b"HEAD", b"POST", b"PUT ", b"DELE", b"OPTI", b"PATC", b"CONN", b"TRAC")


def is_http(opening: bytes) -> bool:
    return opening.startswith(_METHODS)


class Browsers:
    def __init__(self, gateway: Gateway | None, most: int, proxies: Collection[str] = ()) -> None:
        self.count = 0
        self._gateway = gateway
        self._most = most
        self._proxies = proxies  # their guests are counted by the gateway
        self._open: Counter[str] = Counter()
        self._arrivals = RateLimit(limits.BROWSER_BURST, limits.BROWSERS_A_SECOND)

    async def serve(self, browser: trio.SocketStream, ip: str, opening: bytes) -> None:
        """Leaves the browser's stream for its owner to close."""
        if self._gateway is None:
            text = "This Loba server has no web page. Join it with loba-client."
            return await _answer(browser, "404 Not Found", text)
        crowding = self._open[ip] >= limits.BROWSERS_AN_ADDRESS or not self._arrivals.allows(ip)
        if crowding and ip not in self._proxies:
            text = "Too many connections from your address. Close some tabs, and try again."
            return await _answer(browser, "429 Too Many Requests", text)
        if self.count >= self._most:
            return await _answer(browser, "503 Service Unavailable", "This Loba server is full.")
        self.count += 1
        self._open[ip] += 1
        try:
            if gateway := await self._gateway.connect(ip):
                async with gateway:
                    await _pipe(browser, gateway, opening)
            else:
                text = "Loba's web page did not start. Try again, or ask the host to read the log."
                await _answer(browser, "503 Service Unavailable", text)
        finally:
            self.count -= 1
            self._open[ip] -= 1
            if not self._open[ip]:
                del self._open[ip]


async def _pipe(browser: trio.SocketStream, gateway: trio.SocketStream, opening: bytes) -> None:
    async def copy(source: trio.SocketStream, sink: trio.SocketStream, data: bytes) -> None:
        while data:
            nursery.cancel_scope.deadline = trio.current_time() + limits.BROWSER_IDLE_SECONDS
            await sink.send_all(data)
            data = await source.receive_some()

    async def upward() -> None:
        with suppress(trio.BrokenResourceError):
            await copy(browser, gateway, opening)
        with suppress(trio.BrokenResourceError):
            await gateway.send_eof()  # what it has still to say goes on down

    async with trio.open_nursery() as nursery:
        nursery.start_soon(upward)
        with suppress(trio.BrokenResourceError):
            await copy(gateway, browser, await gateway.receive_some())
        nursery.cancel_scope.cancel()


async def _answer(browser: trio.SocketStream, status: str, text: str) -> None:
    head = f"HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {len(text) + 1}\r\n"
    with suppress(trio.BrokenResourceError):
        await browser.send_all(f"{head}Connection: close\r\n\r\n{text}\n".encode())
