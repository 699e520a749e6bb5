"""The web gateway's process: started for the first browser, and again if it has died."""

import logging
import math
import sys
from collections.abc import Sequence
from contextlib import suppress

import trio

from loba_protocol import CHILD_READY
from loba_protocol.gateway import GatewayConfig
from loba_server.children import Child
from loba_server.chores import Chores

log = logging.getLogger(__name__)

COMMAND = (sys.executable, "-P", "-m", "loba_client.web")
START_SECONDS = 30
RESTART_SECONDS = 2
_STOP_SECONDS = 2


class Gateway:
    def __init__(
        self, config: GatewayConfig, chores: Chores, command: Sequence[str] = COMMAND
    ) -> None:
        self._config = config
        self._chores = chores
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
                    self._chores.start(self._run, self._starting)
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
        await trio.sleep_until(self._next_start)
        self._next_start = trio.current_time() + RESTART_SECONDS
        child = None
        try:
            child = await Child.start("Web gateway", self._command)
            with trio.fail_after(START_SECONDS):
                await child.send(self._config)
                self._port = int(await child.answer(CHILD_READY.encode()))
            started.set()
            await child.answer()  # it has no more to give, and its log goes on meanwhile
        except (OSError, trio.TooSlowError) as error:
            what = "The web gateway has ended" if self._port else "Cannot start the web gateway"
            log.warning("%s (%r)", what, error)
        finally:
            self._port = self._starting = None
            started.set()
            if child:
                await child.stop(_STOP_SECONDS)
