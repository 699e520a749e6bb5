"""The web gateway's process: started for the first browser, and again if it has died."""

import logging
import math
import re
import sys
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress

import msgspec
import trio

from loba_protocol import CHILD_READY
from loba_protocol.gateway import GatewayConfig
from loba_protocol.text import clean
from loba_server.children import start_child

log = logging.getLogger(__name__)

COMMAND = (sys.executable, "-P", "-m", "loba_client.web")
START_SECONDS = 30
RESTART_SECONDS = 2
_STOP_SECONDS = 2
_LINE_BYTES = 4096
_READY = re.compile(rf"{CHILD_READY} ([0-9]{{1,5}})")


class Gateway:
    def __init__(
        self, config: GatewayConfig, nursery: trio.Nursery, command: Sequence[str] = COMMAND
    ) -> None:
        self._config = config
        self._nursery = nursery
        self._command = command
        self._port: int | None = None
        self._starting: trio.Event | None = None
        self._next_start = -math.inf

    async def connect(self, guest_ip: str) -> trio.SocketStream | None:
        """A link that has been told whose it is; None if there is no gateway to be had."""
        for _ in range(2):  # it may have died just now
            if self._port is None:
                if self._starting is None:
                    self._starting = trio.Event()
                    self._nursery.start_soon(self._run, self._starting)
                await self._starting.wait()
            if self._port is None:
                break
            with suppress(OSError, trio.BrokenResourceError):
                stream = await trio.open_tcp_stream("127.0.0.1", self._port)
                await stream.send_all(f"{self._config.key} {guest_ip}\n".encode())
                return stream
            await trio.sleep(0.1)
        return None

    async def _run(self, started: trio.Event) -> None:
        try:
            await trio.sleep_until(self._next_start)
            self._next_start = trio.current_time() + RESTART_SECONDS
            process = await start_child(self._command)
            try:
                await self._attend(process, started)
            finally:
                self._port = self._starting = None
                await _stop(process)
            log.warning("The web gateway has ended (status %s)", process.returncode)
        except OSError as error:
            log.warning("Cannot start the web gateway: %s", error)
            self._starting = None
        finally:
            started.set()

    async def _attend(self, process: trio.Process, started: trio.Event) -> None:
        assert process.stdin and process.stdout
        with trio.move_on_after(START_SECONDS) as patience:
            with suppress(trio.BrokenResourceError):  # its last words are still to be read
                await process.stdin.send_all(msgspec.json.encode(self._config) + b"\n")
            async with aclosing(_lines(process.stdout)) as lines:
                async for line in lines:
                    if not started.is_set() and (found := _READY.fullmatch(line.strip())):
                        self._port, patience.deadline = int(found[1]), math.inf
                        started.set()
                    else:
                        log.warning("Web gateway: %s", line)


async def _lines(stream: trio.abc.ReceiveStream) -> AsyncGenerator[str, None]:
    unread = b""
    async for data in stream:
        *lines, unread = (unread[:_LINE_BYTES] + data).split(b"\n")
        for line in lines:
            yield clean(line[:_LINE_BYTES].decode(errors="replace"))


async def _stop(process: trio.Process) -> None:
    assert process.stdio
    with trio.CancelScope(shield=True):
        await process.stdio.aclose()
        with trio.move_on_after(_STOP_SECONDS):
            await process.wait()
        process.kill()
        await process.wait()
