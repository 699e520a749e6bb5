"""One TCP connection to a server."""

import asyncio
import errno
import platform
import socket
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from typing import Self, TypeAlias

from aiohappyeyeballs import start_connection

from loba_client.net.address import Address
from loba_client.tasks import in_thread
from loba_client.texts import Phrase, ProblemError
from loba_common.refusal import Refusal
from loba_protocol.basics import Error, Notice, Ok
from loba_protocol.framing import FrameReader, encode
from loba_protocol.limits import CLIENT_FRAME_BYTES
from loba_protocol.messages import Message, parse_message
from loba_protocol.people import Welcome
from loba_protocol.requests import Request

ANSWER_SECONDS = 3.5
_HEAD_START_SECONDS = 0.25  # of each of a host's addresses over the next


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._frames = FrameReader()

    @classmethod
    async def dial(
        cls, address: Address, request: Request, vet: "Vet | None" = None
    ) -> tuple[Self, Welcome | Error | Ok]:
        """Connect and send a first request. Raises `ProblemError` unless Loba answers in time."""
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
                    if vet:
                        await vet(link, address)
                    link.send(request, id=0)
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

    @property
    def peer(self) -> tuple[str, int]:
        ip, port, *_ = self._writer.get_extra_info("peername") or ("", 0)
        return ip, port

    def send(self, request: Request, **extra: int) -> None:
        frame = encode(request, **extra)
        if len(frame) > CLIENT_FRAME_BYTES:
            raise Refusal("frame_too_long", most=CLIENT_FRAME_BYTES)
        if not self._writer.is_closing():
            self._writer.write(frame)

    async def receive(self) -> Message:
        """Raises `OSError` when the link is gone, and `Refusal` on nonsense."""
        while True:
            while (frame := self._frames.next_frame()) is not None:
                if message := parse_message(frame):
                    return message
            await asyncio.sleep(0)  # a flood must not keep the keyboard waiting
            if not (data := await self._reader.read(16384)):
                raise ConnectionResetError
            self._frames.feed(data)

    def close(self) -> None:
        self._writer.transport.abort()


# Runs on a new link before anything secret is sent, and raises `ProblemError` to prevent that.
Vet: TypeAlias = Callable[[Link, Address], Awaitable[None]]


def may_lack_permission(error: OSError) -> bool:
    """From version 15, macOS says "no route to host" to a program that may not use the LAN."""
    return platform.system() == "Darwin" and error.errno == errno.EHOSTUNREACH


def _why_no_link(error: OSError) -> str:
    if isinstance(error, ConnectionRefusedError):
        return "refused"
    return "local_network" if may_lack_permission(error) else "unreachable"
