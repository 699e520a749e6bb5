"""What the organizer may do only at the server's own machine. A backup holds every card."""

import logging
import shutil
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol import hosting
from loba_protocol.errors import error_for
from loba_protocol.text import clean
from loba_server.chores import Chores
from loba_server.config import Config, HostError
from loba_server.hosting import backups
from loba_server.hosting.awake import Awake
from loba_server.hosting.club_file import read_club, take_up, write_club
from loba_server.hosting.nightly import KeptBackups
from loba_server.people.user import Online, User
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database

log = logging.getLogger(__name__)


class HostDesk:
    def __init__(self, config: Config, db: Database, online: Online, chores: Chores) -> None:
        handlers: dict[type, Callable[[User, Any], Awaitable[None] | None]] = {
            hosting.GetHosting: self._tell,
            hosting.SetClub: self._set,
            hosting.MakeBackup: lambda user, _: self._at_leisure(user, self._make),
            hosting.RestoreBackup: self._restore,
            hosting.StopServer: lambda _user, _: self.stop_wanted.set(),
        }
        self.routes: Routes = {
            kind: Route(handler, for_screens=True, for_host=True)
            for kind, handler in handlers.items()
        }
        self.awake, self.backups = Awake(online), KeptBackups(db)
        self.stop_wanted = trio.Event()
        self.to_restore: Path | None = None  # once the server has stopped
        self._config, self._online, self._chores = config, online, chores
        self._reached = False

    def greet(self, user: User) -> None:
        if not user.local:
            self._reached = True
            if not user.screen:
                self.awake.note_a_guest()

    async def _tell(self, user: User, _: hosting.GetHosting) -> None:
        try:
            files = tuple(await trio.to_thread.run_sync(self.backups.files))
        except OSError:  # one has just been cleared away
            files = ()
        config, names = self._config, tuple(each.name for each in self._online.people.values())
        club = config.name, config.organizer_code, bool(config.password)
        night = names, self._reached, self.awake.failed
        user.send(hosting.Hosting(*club, *night, files, config.outcome))

    async def _set(self, _: User, request: hosting.SetClub) -> None:
        config = self._config
        given = {f: getattr(request, f) for f in ("name", "password")}
        changes = {field: value.strip() for field, value in given.items() if value is not None}
        for field, value in changes.items():
            most = hosting.CLUB_NAME_CHARS if field == "name" else hosting.PASSWORD_CHARS
            if field in config.fixed:
                raise Refusal("set_at_start", flag=f"--{field}")
            if len(value) > most or value != clean(value):
                raise Refusal("club_text", most=most)
        if config.public_url and changes.get("password") == "":
            raise Refusal("public_needs_password")

        def store() -> None:
            write_club(config.data, club := replace(read_club(config.data), **changes))
            take_up(config, club)

        try:
            await trio.to_thread.run_sync(store)
        except (OSError, HostError):
            raise Refusal("storage") from None
        log.info("The host has set the club's %s", " and ".join(changes) or "nothing")

    def _restore(self, user: User, request: hosting.RestoreBackup) -> None:
        async def check() -> hosting.BackupReport:
            file = Path(request.path)
            report = await trio.to_thread.run_sync(backups.check, file, self._config.data)
            if request.sure:
                # A copy, since stopping clears away an upload and writes over tonight's backup.
                copy = self._config.data / f"to-restore{backups.SUFFIX}"
                await trio.to_thread.run_sync(shutil.copy, file, copy)
                with suppress(HostError):  # damaged data is only put aside
                    await self.backups.make("before", _now())
                self.to_restore = copy
                self.stop_wanted.set()
            return report

        if self._config.child:  # whose client would not find it again
            raise Refusal("not_at_the_server")
        self._at_leisure(user, check)

    async def _make(self) -> hosting.BackupReport:
        return await self.backups.make("loba", _now())

    def _at_leisure(self, user: User, work: Callable[[], Awaitable[object]]) -> None:
        """A connection that waited for it would seem to have fallen silent."""

        async def answer() -> None:
            try:
                user.send(await work())
            except Refusal as refusal:
                user.send(error_for(refusal))
            except (HostError, OSError) as error:
                user.send(
                    error_for(Refusal("backup_failed", cause=clean(str(error))[:300].rstrip(".")))
                )

        self._chores.start(answer)


def _now() -> str:
    return time.strftime("%Y-%m-%d-%H%M%S")
