"""Keep the machine from sleeping under its guests."""

import logging
import threading

import trio

from loba_server import limits
from loba_server.people.user import Online

log = logging.getLogger(__name__)

_LOOK_SECONDS = 60


class Awake:
    def __init__(self, online: Online) -> None:
        self.failed = False
        self._online, self._guest_came = online, trio.Event()

    def note_a_guest(self) -> None:
        self._guest_came.set()

    async def run(self) -> None:
        while not self.failed:
            await self._guest_came.wait()
            release = threading.Event()
            threading.Thread(target=self._hold_until, args=(release,), daemon=True).start()
            try:
                await self._until_all_are_gone()
            finally:
                self._guest_came = trio.Event()
                release.set()

    async def _until_all_are_gone(self) -> None:
        """And have been for a while: in a break, every phone may be locked."""
        last_seen = trio.current_time()
        while trio.current_time() - last_seen < limits.AWAKE_SECONDS and not self.failed:
            await trio.sleep(_LOOK_SECONDS)
            if any(not user.local for user in self._online.people.values()):
                last_seen = trio.current_time()

    def _hold_until(self, release: threading.Event) -> None:
        from wakepy import keep  # a server with no guests never needs it

        logging.getLogger("wakepy").setLevel(logging.ERROR)
        with keep.running(on_fail="pass") as mode:
            if mode.active:
                release.wait()
                return
        self.failed = True
        log.warning("Loba cannot keep this machine awake. If it sleeps by itself, turn that off.")
