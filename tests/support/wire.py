"""A client on a real loopback socket."""

import socket
from itertools import count

import trio

from loba_protocol import PROTOCOL
from loba_protocol.framing import FrameReader, encode


class Wire:
    def __init__(self, stream):
        self.stream = stream
        self.heard = []
        self._frames = FrameReader()
        self._ids = count(1)

    @classmethod
    async def to(cls, port, small_window=False):
        sock = trio.socket.socket()
        if small_window:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        await sock.connect(("127.0.0.1", port))
        return cls(trio.SocketStream(sock))

    async def receive(self):
        """The next frame, or None once the server has hung up."""
        while (frame := self._frames.next_frame()) is None:
            try:
                data = await self.stream.receive_some()
            except trio.BrokenResourceError:
                return None
            if not data:
                return None
            self._frames.feed(data)
        self.heard.append(frame)
        return frame

    async def last_words(self):
        """Reads to the end, and gives the reason in the last frame."""
        while await self.receive():
            pass
        await self.stream.aclose()
        return self.heard[-1].get("reason")

    async def ask(self, type, **fields):
        await self.stream.send_all(encode({"type": type}, id=(number := next(self._ids)), **fields))
        while (frame := await self.receive()).get("id") != number:
            pass
        return frame

    async def do(self, type, **fields):
        answer = await self.ask(type, **fields)
        assert answer["type"] == "ok", answer

    async def hello(self, name, **fields):
        await self.do("hello", protocol=PROTOCOL, name=name, **fields)
        return self

    def last(self, type):
        return next(frame for frame in reversed(self.heard) if frame["type"] == type)


async def guest(port, name, **fields):
    return await (await Wire.to(port)).hello(name, **fields)


async def two_at_a_game(port):
    """The player whose turn it is, and the other."""
    players = [await guest(port, "Ana"), await guest(port, "Beto")]
    await players[0].do("create")
    await players[1].do("join", table=players[0].last("table")["table"])
    await players[0].do("start")
    await players[1].do("ping")
    return players[:: -1 if players[0].last("state")["turn"] else 1]
