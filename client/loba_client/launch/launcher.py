"""Get the player to the server that they asked for, starting it if it is their own.

What only one way there needs is imported on that way, so that the first screen does not wait.
"""

import asyncio
import getpass
import os
import socket
from functools import partial
from typing import TYPE_CHECKING

from loba_client import files
from loba_client.launch.options import Options
from loba_client.launch.saving import save_file, save_poster
from loba_client.launch.settings_file import SettingsFile
from loba_client.model.client import Client
from loba_client.model.lobby.solo import SoloWishes, play_solo
from loba_client.model.session.context import Venue
from loba_client.model.session.narration import Entry
from loba_client.model.session.session import Session
from loba_client.net.address import Address, parse_address
from loba_client.net.questions import tell
from loba_client.tasks import first_of
from loba_client.texts import Phrase, ProblemError, refusal_phrase, system_language
from loba_common.refusal import Refusal
from loba_protocol.limits import NAME_CELLS
from loba_protocol.text import checked_name

if TYPE_CHECKING:
    from loba_client.net.reconnect import Reconnector


class Launcher:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._session = Session()
        settings = SettingsFile(files.config_folder() / "settings.json", self._warn)
        settings.system_language = system_language()
        if options.lang:
            settings.remember(language=options.lang)
        if options.no_alerts:
            settings.for_this_run(alerts=False)
        if options.ascii:  # Russian spelt in Latin letters would be harder to read than English
            if settings.language == "ru":
                self._warn(Phrase("news.needs_utf8"))
            settings.choices["language"] = ["en", "es"]
        self.client = Client(self._session, settings)
        self.client.venue = options.venue
        self.client.save_file = partial(save_file, self.client)
        self.client.share = partial(save_poster, self.client)

    async def run(self) -> None:
        """Runs until cancelled. Raises `ProblemError` if there is no getting to a server."""
        client, options, wishes = self.client, self._options, self._options.solo_wishes
        found: Reconnector | Venue = options.venue
        if options.address:
            found = await self._join(parse_address(" ".join(options.address)))
        elif found == "visiting":
            from loba_client.launch.server_search import choose_server

            found = await choose_server(client, self._join)
        if not isinstance(found, str):
            await found.stay()
            return
        client.venue = found
        if found == "tutorial":
            from loba_client.net.tutor import Tutor

            # A script that follows the plain client's lessons gets the same ones in any language.
            tutor = Tutor(client, options.preset or ("basic" if options.plain else None))
            await tutor.run()
            client.venue, wishes = "solo", SoloWishes(tutor.preset, level="easy")
        await self._serve_ourselves(wishes)

    def _warn(self, warning: Phrase) -> None:
        self._session.note(Entry(warning, "alarm"))

    async def _join(self, address: Address) -> "Reconnector":
        tell(self.client, Phrase("link.connecting", address=str(address)))
        await asyncio.sleep(0)  # which lets that be drawn
        reconnector = await self._enter(address, self._options.password, self._options.organizer)
        self.client.settings.remember(last_server=str(reconnector.address))
        return reconnector

    async def _enter(
        self, address: Address, password: str | None, organizer: str | None, own_folder: str = ""
    ) -> "Reconnector":
        from loba_client.net.login import Login
        from loba_client.net.reconnect import Reconnector
        from loba_client.net.tokens import Tokens

        given, settings = self._options.name, self.client.settings
        solo = self.client.venue == "solo"
        tokens = Tokens(files.data_folder(), self._warn, own_folder, solo=solo)
        name = settings.now.name if given is None else given
        if solo and name is None:
            name = _login_name() or "Loba"
        login = Login(self.client, tokens, name or "", password)
        login.proposed_name = _login_name()
        login.code = self._options.code
        login.extras = {"device": f"{socket.gethostname()[:12]} (terminal)"}
        login.organizer = organizer
        reconnector = Reconnector(self.client, address, login)
        await reconnector.enter()
        # A second player on this account, with --name, must not rename the first.
        if not solo if given is None else settings.now.name is None:
            settings.remember(name=login.name)
            login.on_new_name = lambda name: settings.remember(name=name)
        offered = self._session.welcome.addresses if self._session.welcome else ()
        lan = offered[0] if offered and address.is_loopback else reconnector.address
        self._session.friends_address = "" if solo else str(lan)
        return reconnector

    async def _serve_ourselves(self, wishes: SoloWishes) -> None:
        from loba_client.launch.child import child_server

        options, session, solo = self._options, self._session, self.client.venue == "solo"
        tell(self.client, Phrase("link.starting"))
        flags, password = options.server_flags, options.password
        folder = files.data_folder() / ("solo" if solo else "lan")
        if solo:
            password = os.urandom(16).hex()  # it keeps this machine's other users out
            port = 0
            if options.web:
                from loba_client.launch.browser import usual_password, usual_port

                port = usual_port(files.data_folder() / "web-port")
                password = usual_password(files.data_folder() / "web-password", password)
            flags = [f"--data={folder}", *flags, "--host=127.0.0.1", f"--port={port}"]
        organizer = password if solo else os.urandom(16).hex()  # a page keeps both
        async with child_server(flags, password, organizer) as child:
            address, own = Address("127.0.0.1", child.port), os.path.abspath(options.data or folder)
            reconnector = await self._enter(address, password, organizer, own)
            if options.web:
                from loba_client.launch.browser import hand_over_to_browser

                await hand_over_to_browser(self.client, reconnector, child.port, wishes)
                await child.watch()
            elif solo:
                try:
                    play_solo(self.client, wishes, may_ask=not options.plain)
                except Refusal as refusal:
                    raise ProblemError(refusal_phrase(refusal)) from None
            else:
                session.note(Entry(Phrase("waiting.friends", address=session.friends_address)))
            await first_of(reconnector.stay(), child.watch())


def _login_name() -> str:
    try:
        return checked_name(getpass.getuser()[:NAME_CELLS])
    except (OSError, KeyError, ImportError, Refusal):
        return ""
