"""The host's page, at the server's own machine. It takes no name, and holds no seat."""

import asyncio
import sys
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu, Page, Question, Section
from loba_client.model.lobby.devices import link_to
from loba_client.model.session.choosing import choose, confirmed
from loba_client.tasks import first_of
from loba_client.texts import Phrase
from loba_client.web import html, origins
from loba_client.web.dialog_taps import tap_in_dialog
from loba_client.web.kept import Identity, read_kept
from loba_client.web.stamp import stamp_of
from loba_client.web.tab import Arrival, Tab
from loba_client.web.transfers import Transfers
from loba_client.web.wire import Flags, Tap
from loba_common.refusal import Refusal
from loba_protocol import hosting
from loba_protocol.messages import Message

LOOK_SECONDS = 1
_OUTCOMES = {
    each: Phrase(f"desk.{each}") for each in ("restored", "not_restored", "recovered", "emptied")
}
_FIREWALLS = {"win32": "desk.try_windows", "darwin": "desk.try_macos"}


class HostPage(Tab):
    """It is its template's `p` too."""

    page_key, page_mains, outcomes = "", (), _OUTCOMES

    def __init__(self, arrival: Arrival, transfers: Transfers) -> None:
        super().__init__(arrival)
        kept = read_kept(arrival.opening.kept, "host", Identity).organizer
        self.code = self.login.organizer = self.link.get("organizer", "")[:256] or kept
        self.login.extras["screen"] = True
        self.keys: dict[str, str] = {}
        self.state: hosting.Hosting | None = None
        self.upload_to = ""
        self.download: tuple[str, str] | None = None  # an address, and a file's name
        self._transfers, self._offers = transfers, ExitStack()
        self._awaiting = ""  # what the next report of a backup is for

    @property
    def worth_showing(self) -> bool:
        """With a code that is out of date, it is refused, or asked for the password."""
        client = self.client
        return bool(
            self.state or not self.code or client.notice or client.progress or client.question
        )

    @property
    def invitation(self) -> str:
        """Empty on a machine with no network."""
        return link_to(self.client) if self.session.invites else ""

    @property
    def remedies(self) -> list[Phrase]:
        """For guests who cannot get in, the likeliest first."""
        welcome, port = self.session.welcome, self.arrival.config.port
        others = [f"http://{each}" for each in welcome.addresses[1:]] if welcome else []
        return [
            Phrase("desk.try_wifi"),
            Phrase(_FIREWALLS.get(sys.platform, "desk.try_linux"), port=str(port)),
            Phrase("desk.try_address", names=[*others, f"http://{origins.local_name()}:{port}"]),
            Phrase("desk.try_hotspot"),
        ]

    async def run(self) -> None:
        with self._offers:
            self.upload_to = self._offers.enter_context(self._transfers.offering(self._uploaded))
            self.changed()
            if not self.code:
                await asyncio.Event().wait()
            await first_of((await self.enter()).stay(), self._keep_looking())

    def tapped(self, tap: Tap) -> None:
        if tap.do in ("close", "back") or tap.stamp == stamp_of(self.client, self.texts, 0):
            self.client.run(partial(self._obey, tap))

    def heard(self, message: Message) -> None:
        if isinstance(message, hosting.Hosting):
            self.state, self.code = message, message.code  # a restore brings another
        elif isinstance(message, hosting.BackupReport):
            self._reported(message)
        self.wake()

    def wake(self) -> None:
        self.news.set()
        self.urgent.set()

    def regions(self) -> dict[str, str]:
        return html.regions("host", self.texts, self, html.REGIONS["host"])

    def flags(self) -> Flags:
        flags = super().flags()
        flags.scene, flags.stamp = "host", stamp_of(self.client, self.texts, 0)
        flags.offline = flags.still_offline = self.texts(Phrase("desk.stopped"))
        return flags

    def to_keep(self) -> dict[str, Struct]:
        """Apart from the identity of any player who uses the same browser."""
        return {"host": Identity(organizer=self.code)} if self.state else {}

    def actions(self) -> list[Action]:
        def item(name: str, run: partial[None]) -> Action:
            return Action(name, run, Phrase(f"desk.{name}"))

        stop = self._sure("stop", hosting.StopServer())
        return [
            item("phone", partial(self._show_the_role))._replace(open=bool(self.invitation)),
            item("name", partial(self._ask_for, "name")),
            item("password", partial(self._ask_for, "password")),
            item("backup", partial(self._send, "download", hosting.MakeBackup())),
            item("kept", partial(self._choose_a_backup))._replace(open=bool(self._backups)),
            stop._replace(name="stop"),
        ]

    @property
    def _backups(self) -> tuple[hosting.BackupFile, ...]:
        return self.state.backups if self.state else ()

    async def _keep_looking(self) -> None:
        while True:
            with suppress(Refusal):  # the link is down
                self.session.outbox.send(hosting.GetHosting())
            await asyncio.sleep(LOOK_SECONDS)

    def _obey(self, tap: Tap) -> None:
        client = self.client
        if client.question and tap.do == "answer":
            client.answer(tap.text)
        elif client.question:
            client.question = None if tap.do == "close" else client.question
        elif client.dialog:
            tap_in_dialog(client, client.dialog, tap)
        elif found := next((each for each in self.actions() if each.name == tap.do), None):
            found.run()

    def _ask_for(self, field: str) -> None:
        def done() -> None:
            self.client.advice = Phrase("desk.saved")
            self.session.outbox.send(hosting.GetHosting())

        def answer(typed: str) -> None:
            self.session.outbox.send(hosting.SetClub(**{field: typed}), done)

        if field == "password" and self.state and self.state.locked:
            about = Phrase("desk.password_about")
            asked = Question(Phrase("desk.new_password"), answer, [about])
            change = Action("change", partial(setattr, self.client, "question", asked), asked.label)
            none = Action("none", partial(answer, ""), Phrase("desk.no_password"))
            choose(self.client, Phrase("desk.password"), [change, none])
        else:
            typed = self.state.name if self.state and field == "name" else ""
            about = Phrase(f"desk.{field}_about")
            self.client.question = Question(Phrase(f"desk.{field}"), answer, [about], typed)

    def _show_the_role(self) -> None:
        link = link_to(self.client, f"organizer={self.code}")
        section = Section(Phrase("desk.scan_yourself"), [Phrase("desk.keep_private")], qr=link)
        self.client.open(Page("role", Phrase("desk.phone"), lambda: [section]))

    def _choose_a_backup(self) -> None:
        items = [
            Action(
                str(n),
                partial(self._send, "restore", hosting.RestoreBackup(file.path)),
                _when(file),
            )
            for n, file in enumerate(self._backups)
        ]
        self.client.open(Menu("kept", Phrase("desk.kept"), lambda: items))

    def _uploaded(self, path: Path) -> None:
        self.client.run(partial(self._send, "restore", hosting.RestoreBackup(str(path))))
        self.wake()

    def _send(self, purpose: str, request: hosting.HostRequest) -> None:
        self.session.outbox.send(request)
        self._awaiting, self.client.advice = purpose, Phrase("desk.working")

    def _reported(self, report: hosting.BackupReport) -> None:
        purpose, self._awaiting, self.client.advice = self._awaiting, "", None
        path, holds = Path(report.file.path), {"n": report.games, "people": report.people}
        if purpose == "download":
            self.download = self._offers.enter_context(self._transfers.offering(path)), path.name
            self.client.advice = Phrase("desk.backed_up", name=path.name)
        elif purpose == "restore":
            request = hosting.RestoreBackup(str(path), sure=True)
            self._sure("restore", request, when=_when(report.file), **holds).run()

    def _sure(self, name: str, request: hosting.HostRequest, **data: object) -> Action:
        label, about = Phrase(f"desk.{name}"), Phrase(f"desk.{name}_about", **data)
        return confirmed(self.client, Action(name, self.client.sender(request), label, about=about))


def _when(file: hosting.BackupFile) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(file.made))
