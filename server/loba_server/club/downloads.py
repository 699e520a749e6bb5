"""The export as one zip file, for an organizer who has no terminal."""

import logging
import shutil
import sys
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

import trio

from loba_common.refusal import Refusal
from loba_protocol.book import ExportPart, GetExport
from loba_protocol.errors import error_for
from loba_server.children import Child
from loba_server.chores import Chores
from loba_server.people.user import User
from loba_server.routes import Route, Routes

log = logging.getLogger(__name__)

_PART_BYTES = 256 * 1024


class Downloads:
    """One at a time. A process of its own writes it, so that no table waits."""

    def __init__(self, data: Path, chores: Chores) -> None:
        self.routes: Routes = {GetExport: Route(self._get, for_organizer=True)}
        self._data, self._chores = data, chores
        self._making = False
        self._made: tuple[User, bytes] | None = None

    def _get(self, user: User, request: GetExport) -> None:
        if self._making or (request.start and not (self._made and self._made[0] is user)):
            raise Refusal("export_busy")
        if request.start:
            self._send(request.start)
        else:
            self._making = True
            self._chores.start(self._make, user)

    def _send(self, start: int) -> None:
        assert self._made
        user, whole = self._made
        part = b64encode(whole[start : start + _PART_BYTES]).decode()
        user.send(ExportPart(start, len(whole), part))
        if start + _PART_BYTES >= len(whole):
            self._made = None

    async def _make(self, user: User) -> None:
        try:
            with TemporaryDirectory() as folder:
                self._made = user, await self._zipped(Path(folder, "loba"))
            self._send(0)
        except OSError as error:
            log.error("The export failed: %s", error)
            user.send(error_for(Refusal("internal"), None))
        finally:
            self._making = False

    async def _zipped(self, out: Path) -> bytes:
        command = "-P", "-m", "loba_server", "export", f"--data={self._data}", f"--out={out}"
        child = await Child.start("Export", (sys.executable, *command), niceness=10)
        try:
            await child.answer(b"")  # its list of files, or its complaint
            if await child.process.wait():
                raise ChildProcessError("see `loba-server export`")
        finally:
            await child.stop()
        archive = await trio.to_thread.run_sync(shutil.make_archive, str(out), "zip", out)
        return await trio.Path(archive).read_bytes()
