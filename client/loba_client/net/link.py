"""One connection to a server, in TLS. Only the web gateway, beside its server, goes without."""

import asyncio
import errno
import platform
import socket
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Self

from aiohappyeyeballs import start_connection

from loba_client.net.address import Address
from loba_client.tasks import in_thread
from loba_client.texts import Phrase, ProblemError, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol.basics import Error, Notice, Ok
from loba_protocol.framing import FrameReader, encode
from loba_protocol.limits import CLIENT_FRAME_BYTES
from loba_protocol.messages import Message, parse_message
from loba_protocol.people import Welcome
from loba_protocol.requests import Request
from loba_protocol.tls import Tunnel, client_context

ANSWER_SECONDS = 3.5
_HEAD_START_SECONDS = 0.25  # of each of a host's addresses over the next


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._frames = FrameReader()
        self._tls: Tunnel | None = None

    @classmethod
    async def dial(
        cls, address: Address, request_for: Callable[[str], Request], *, tls: bool = True
    ) -> tuple[Self, Welcome | Error | Ok]:
        """Connect, and send the first request that is fit for the key that the server shows.

        Raises `ProblemError` unless Loba answers in time.
        """
        link = None
        with ExitStack() as unless_answered:
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    # asyncio's own resolver could hold up the program's exit.
                    look_up = partial(socket.getaddrinfo, *address, type=socket.SOCK_STREAM)
                    sock = await start_connection(
                        await in_thread(look_up), happy_eyeballs_delay=_HEAD_START_SECONDS
                    )
                    link = cls(*await asyncio.open_connection(sock=sock))
                    unless_answered.callback(link.close)
                    link.send(request_for(await link._shake_hands(address) if tls else ""), id=0)
                    while isinstance(answer := await link.receive(), Notice):
                        pass  # of a stalled disk, for which the answer waits
                if isinstance(answer, Welcome | Error | Ok):
                    unless_answered.pop_all()
                    return link, answer
                problem = "not_loba"
            except TimeoutError:
                problem = "silent" if link else "unreachable"
            except (socket.gaierror, UnicodeError):
                problem = "unknown_host"
            except Refusal as refusal:
                problem = "update" if refusal.data.get("field") == "welcome" else "not_loba"
            except OSError as error:
                problem = "not_loba" if link else _why_no_link(error)
        raise ProblemError(Phrase(f"problem.{problem}", address=str(address), host=address.host))

    def send(self, request: Request, **extra: int) -> None:
        frame = encode(request, **extra)
        if len(frame) > CLIENT_FRAME_BYTES:
            raise Refusal("frame_too_long", most=CLIENT_FRAME_BYTES)
        if not self._writer.is_closing():
            self._writer.write(self._tls.seal(frame) if self._tls else frame)

    async def receive(self) -> Message:
        """Raises `OSError` when the link is gone, and `Refusal` on nonsense."""
        while True:
            while (frame := self._frames.next_frame()) is not None:
                if message := parse_message(frame):
                    return message
            await asyncio.sleep(0)  # a flood must not keep the keyboard waiting
            data = await self._read()
            self._frames.feed(self._tls.open(data) if self._tls else data)

    def close(self) -> None:
        self._writer.transport.abort()

    async def _shake_hands(self, address: Address) -> str:
        """Gives the server's key."""
        (tls := Tunnel(client_context())).open()
        self._writer.write(tls.seal())
        if (data := await self._read()).startswith(b"\0"):  # a plain frame, which says why not
            self._frames.feed(data)
            if not isinstance(answer := await self.receive(), Error):
                raise ConnectionResetError
            too_old = Phrase("problem.too_old", address=str(address))
            raise ProblemError(too_old if answer.code == "bad_frame" else refusal_phrase(answer))
        while True:
            self._frames.feed(tls.open(data))
            self._writer.write(tls.seal())
            if tls.ready:
                self._tls = tls
                return tls.server_key
            data = await self._read()

    async def _read(self) -> bytes:
        if (self._tls and self._tls.ended) or not (data := await self._reader.read(16384)):
            raise ConnectionResetError
        return data


def may_lack_permission(error: OSError) -> bool:
    """From version 15, macOS says "no route to host" to a program that may not use the LAN."""
    return platform.system() == "Darwin" and error.errno == errno.EHOSTUNREACH


def _why_no_link(error: OSError) -> str:
    if isinstance(error, ConnectionRefusedError):
        return "refused"
    return "local_network" if may_lack_permission(error) else "unreachable"
