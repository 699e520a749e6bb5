"""Listen, accept, and run each connection in a task that nothing escapes from."""

import errno
import logging
import math
import socket
import ssl
import sys
from collections.abc import Callable, Collection
from contextlib import suppress

import trio

from loba_common.refusal import Refusal
from loba_protocol.errors import error_for
from loba_protocol.framing import encode
from loba_protocol.tls import FIRST_BYTE, Tunnel
from loba_server import limits
from loba_server.config import HostError
from loba_server.lobby.router import Router
from loba_server.net.browsers import Browsers, is_http
from loba_server.net.connection import Connection
from loba_server.net.gateway import Gateway
from loba_server.net.silences import Silences
from loba_server.rate_limit import RateLimit

log = logging.getLogger(__name__)

_ACCEPT_RETRY_SECONDS = 0.1
_DEPARTURES_AT_ONCE, _DEPARTURES_A_SECOND = 20, 100


def listen(host: str | None, port: int) -> list[socket.socket]:
    """A socket for each address of the host (all, if None), all on one port."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError):
        raise HostError(f"Cannot find the address {host!r}. Leave out --host for all.") from None
    sockets: list[socket.socket] = []
    for family, (ip, _, *rest) in sorted({(entry[0], entry[4]) for entry in found}):
        try:
            sock = socket.create_server(
                (ip, port, *rest), family=family, backlog=limits.CONNECTIONS
            )
        except OSError as error:
            if sockets and error.errno != errno.EADDRINUSE:
                continue  # a machine without IPv6
            for opened in sockets:
                opened.close()
            raise _cannot_listen(error, str(ip), port) from None
        sock.setblocking(False)
        port = sock.getsockname()[1]
        sockets.append(sock)
    return sockets


def _cannot_listen(error: OSError, ip: str, port: int) -> HostError:
    if error.errno == errno.EADDRINUSE:
        return HostError(f"Port {port} is in use. Stop what is on it, or choose one with --port.")
    cause = str(error.strerror).partition(" (while")[0]  # os.strerror lacks Windows' socket errors
    return HostError(f"Cannot listen on {ip}, port {port}: {cause}. Check --host and --port.")


def connection_capacity() -> int:
    """Raises this process's descriptor limit as far as it needs and may."""
    if sys.platform == "win32":
        return limits.CONNECTIONS
    import resource

    wanted = limits.CONNECTIONS + limits.SPARE_DESCRIPTORS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return limits.CONNECTIONS
    with suppress(ValueError, OSError):
        raised = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
        soft = raised
    return max(soft // 2, soft - limits.SPARE_DESCRIPTORS)


class Listener:
    def __init__(
        self,
        new_router: Callable[[Connection], Router],
        gateway: Gateway | None,
        capacity: int,
        tls: ssl.SSLContext,
        proxies: Collection[str] = (),
    ) -> None:
        # A page takes three descriptors, and room must be left for terminals.
        self._browsers = Browsers(gateway, max(1, capacity // 4), proxies)
        self._new_router = new_router
        self._capacity = capacity
        self._connections: set[Connection] = set()
        self._departures = RateLimit(_DEPARTURES_AT_ONCE, _DEPARTURES_A_SECOND)
        self._exit = trio.Lock()
        self._tls, self._handshakes = tls, trio.Lock()

    async def accept_from(self, server: socket.socket) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon((silences := Silences()).run)
            while True:
                await trio.lowlevel.wait_readable(server)
                try:
                    self._accept(server, nursery, silences)
                except (BlockingIOError, ConnectionError):
                    continue
                except OSError as error:  # out of descriptors, most likely
                    if error.errno != errno.ENOTCONN:  # Wine's word for a client that has gone
                        await trio.sleep(_ACCEPT_RETRY_SECONDS)

    def say_goodbye(self) -> None:
        for connection in self._connections:
            connection.send(_refusing(Refusal("stopping")))
            connection.hang_up()

    def _accept(self, server: socket.socket, nursery: trio.Nursery, silences: Silences) -> None:
        sock, _ = server.accept()
        # Any of these calls fails on macOS if the client has already gone.
        with suppress(OSError):
            sock.setblocking(False)
            if len(self._connections) + self._browsers.count < self._capacity:
                connection = Connection(sock, nursery)
                self._connections.add(connection)
                nursery.start_soon(self._serve, connection, silences)
                return
            sock.send(_refusing(Refusal("too_many_connections", most=self._capacity)))
            sock.recv(4096)  # an unread hello would turn the close into a reset
        sock.close()

    async def _serve(self, connection: Connection, silences: Silences) -> None:
        router = self._new_router(connection)
        try:
            try:
                await self._converse(connection, router, silences)
                if not self._departures.allows():
                    # A crowd goes one by one, and the tables play in between.
                    connection.hang_up()
                    async with self._exit:
                        await trio.lowlevel.checkpoint()
            finally:
                silences.forget(connection)
                router.end()
        except Refusal as refusal:
            connection.send(_refusing(refusal))
        except Exception:
            log.exception("A connection hit a bug")
        finally:
            await connection.aclose()
            self._connections.remove(connection)

    async def _converse(self, connection: Connection, router: Router, silences: Silences) -> None:
        with connection.lifetime as lifetime:
            lifetime.deadline = trio.current_time() + limits.HELLO_SECONDS
            if is_http(opening := await connection.opening()):
                lifetime.deadline = math.inf
                await self._browsers.serve(connection.as_stream(), connection.peer_ip, opening)
                return
            if opening.startswith(FIRST_BYTE):
                await connection.shake_hands(Tunnel(self._tls), opening, self._handshakes)
            else:
                connection.take_in(opening)
            while (frame := await connection.receive()) is not None and not lifetime.cancel_called:
                await router.answer(frame)
                if router.user:
                    silences.heard(connection)
            await router.flush()  # a client that has only closed its own half is still listening
        if lifetime.cancelled_caught and router.user is None:
            raise Refusal("hello_late", seconds=limits.HELLO_SECONDS)


def _refusing(refusal: Refusal) -> bytes:
    return encode(error_for(refusal))
