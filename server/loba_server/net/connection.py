"""One client's socket. Sending never waits, so a client that does not read stalls nobody."""

import socket
from contextlib import suppress

import trio

from loba_protocol.framing import Frame, FrameReader
from loba_protocol.limits import CLIENT_FRAME_BYTES, CLIENT_FRAME_ITEMS
from loba_protocol.tls import Tunnel
from loba_server.limits import BACKLOG_BYTES

_LINGER_SECONDS = 1


class Connection:
    def __init__(self, sock: socket.socket, nursery: trio.Nursery) -> None:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.peer_ip: str = sock.getpeername()[0]
        self.lifetime = trio.CancelScope()
        self._sock = sock
        self._nursery = nursery
        self._frames = FrameReader(CLIENT_FRAME_BYTES, CLIENT_FRAME_ITEMS)
        self._backlog = bytearray()
        self._open = True
        self._tls: Tunnel | None = None

    def send(self, data: bytes) -> None:
        if self._open and (self._tls is None or self._tls.ready):
            self._write(self._tls.seal(data) if self._tls else data)

    def hang_up(self) -> None:
        self._open = False
        self._backlog.clear()
        self.lifetime.cancel()

    async def opening(self) -> bytes:
        """Enough of the first bytes to tell a frame from TLS and HTTP."""
        opening = b""
        while len(opening) < 4 and (data := await self._read()):
            opening += data
        return opening

    async def shake_hands(self, tls: Tunnel, received: bytes, one_at_a_time: trio.Lock) -> None:
        """A crowd's handshakes take turns, and the tables play in between."""
        self._tls = tls
        while received:
            async with one_at_a_time:
                self.take_in(received)
            received = b"" if tls.ready else await self._read()

    def take_in(self, received: bytes) -> None:
        if self._tls is None:
            self._frames.feed(received)
            return
        try:
            self._frames.feed(self._tls.open(received))
        except OSError:
            self._write(self._tls.seal())  # the alert that says why
            self.hang_up()
        else:
            self._write(self._tls.seal())

    def as_stream(self) -> trio.SocketStream:
        """For what is not Loba's protocol. No frame is sent from now on."""
        self._open = False
        return trio.SocketStream(trio.socket.from_stdlib_socket(self._sock))

    async def receive(self) -> Frame | None:
        """The next frame, or None once the client has gone. Every call lets other clients run."""
        if (frame := self._frames.next_frame()) is not None:
            await trio.lowlevel.checkpoint()
            return frame
        while not (self._tls and self._tls.ended) and (data := await self._read()):
            self.take_in(data)
            if (frame := self._frames.next_frame()) is not None:
                return frame
        return None

    async def aclose(self) -> None:
        self.hang_up()
        try:
            # Closing on unread input resets the link, which can destroy our last words in transit.
            with suppress(OSError), trio.move_on_after(_LINGER_SECONDS):
                self._sock.shutdown(socket.SHUT_WR)
                while await self._read():
                    pass
        finally:
            trio.lowlevel.notify_closing(self._sock)
            self._sock.close()

    async def _read(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._sock)
            try:
                return self._sock.recv(CLIENT_FRAME_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                return b""

    def _write(self, data: bytes) -> None:
        if self._backlog:
            self._backlog += data
            if len(self._backlog) > BACKLOG_BYTES:
                self.hang_up()
        elif data and (sent := self._send_now(data)) < len(data):
            self._backlog += data[sent:]
            self._nursery.start_soon(self._drain)

    def _send_now(self, data: bytes | bytearray) -> int:
        try:
            return self._sock.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            self.hang_up()
            return len(data)

    async def _drain(self) -> None:
        with suppress(trio.ClosedResourceError):
            while self._backlog:
                await trio.lowlevel.wait_writable(self._sock)
                if self._backlog:
                    del self._backlog[: self._send_now(self._backlog)]
