"""From the command line to a seat: which server, and whether we run it ourselves."""

import os
from typing import TYPE_CHECKING

from loba_client.files import config_folder, data_folder
from loba_client.front import Front
from loba_client.narration import Entry
from loba_client.net.address import Address, parse_address
from loba_client.net.tokens import Tokens
from loba_client.net.visit import Visit, login_name
from loba_client.options import Options
from loba_client.session import Session
from loba_client.settings import SettingsFile
from loba_client.solo import Solo
from loba_client.tasks import first_of
from loba_client.texts import Phrase, ProblemError, Words, system_language
from loba_protocol.messages import Welcome

if TYPE_CHECKING:
    from loba_client.tutorial import Tutor
    from loba_protocol.discovery import Answer


class Evening:
    """One run of the client."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.session = Session()
        self.settings = SettingsFile(config_folder() / "settings.json", self._warn)
        self.tutor: Tutor | None = None
        self.solo: Solo | None = None
        if options.lang:
            self.settings.remember(language=options.lang)
        if options.no_alerts:
            self.settings.for_this_run(alerts=False)
        if not self.can_show(self.settings.now.language or system_language()):
            self._warn(Phrase("news.needs_utf8"))

    @property
    def language(self) -> str:
        language = self.settings.now.language or system_language()
        return language if self.can_show(language) else "en"

    def can_show(self, language: str) -> bool:
        # Russian spelt in Latin letters would be harder to read than English.
        return not (self.options.ascii and language == "ru")

    async def run(self, front: Front) -> None:
        """Runs until cancelled. Raises `ProblemError` if there is no getting to a server."""
        options = self.options
        if options.address:
            visit = await self._join(front, parse_address(" ".join(options.address)))
        elif options.solo or options.host_game or options.tutorial:
            visit = None
        else:
            visit = await self._look_around(front)
        if options.tutorial:
            await self._teach()
        await (visit.stay() if visit else self._serve_ourselves(front))

    async def _teach(self) -> None:
        """Returns if the learner asks for a real game."""
        from loba_client.tutorial import Tutor

        self.tutor = Tutor(self.session)
        await self.tutor.run()
        self.tutor = None
        self.session.forget_server()
        self.options.tutorial, self.options.solo, self.options.level = False, True, "easy"

    def _warn(self, warning: Phrase) -> None:
        self.session.note(Entry(warning, "alarm"))

    async def _enter(self, front: Front, address: Address, server: str) -> Visit:
        options, settings = self.options, self.settings
        tokens = Tokens(data_folder() / "tokens", self._warn, solo=options.solo)
        name = settings.now.name if options.name is None else options.name
        if options.solo and name is None:
            name = login_name() or "Loba"
        visit = Visit(address, server, self.session, front, tokens, name, options.password)
        await visit.enter()
        welcome = self._welcome()
        # A second player on this account, with --name, must not rename the first.
        first_name = options.name is not None and settings.now.name is None
        if first_name or (options.name is None and not options.solo):
            settings.remember(name=welcome.name)
            visit.on_new_name = lambda name: settings.remember(name=name)
        lan = welcome.addresses[0] if welcome.addresses and address.is_loopback else address
        self.session.friends_address = "" if options.solo else str(lan)
        return visit

    def _welcome(self) -> Welcome:
        assert self.session.welcome
        return self.session.welcome

    async def _join(self, front: Front, address: Address) -> Visit:
        front.tell(Phrase("link.connecting", address=str(address)))
        visit = await self._enter(front, address, str(address))
        self.settings.remember(last_server=str(address))
        return visit

    async def _look_around(self, front: Front) -> Visit | None:
        """None if the player would rather play without anyone else's server."""
        from loba_client.net.discovery import find_servers

        trouble: Words | None = None
        while True:
            front.tell(Phrase("find.looking"))
            found = await find_servers()
            try:
                if len(found) == 1 and trouble is None:
                    return await self._join(front, found[0][0])
                choices: dict[Words, str] = {_listed(*each): str(each[0]) for each in found}
                if last := self.settings.now.last_server:
                    choices[Phrase("find.last", address=last)] = last
                choices |= {Phrase(f"find.{way}"): f"/{way}" for way in _OTHER_WAYS}
                question = trouble or Phrase("find.several" if found else "find.none")
                choice = list(choices.values())[await front.pick(question, list(choices))]
                trouble = None
                if choice == "/address":
                    choice = await front.ask([Phrase("ask.address")])
                elif choice == "/again":
                    continue
                elif choice[1:] in _OTHER_WAYS:
                    setattr(self.options, choice[1:], True)
                    return None
                return await self._join(front, parse_address(choice))
            except ProblemError as problem:
                trouble = problem.words

    async def _serve_ourselves(self, front: Front) -> None:
        from loba_client.net.child import child_server

        options, session = self.options, self.session
        front.tell(Phrase("link.starting"))
        flags = options.server_flags
        folder = data_folder() / ("solo" if options.solo else "lan")
        if options.solo:
            # The password keeps this machine's other users out.
            options.password = os.urandom(16).hex()
            flags = [f"--data={folder}", *flags, "--host=127.0.0.1", "--port=0"]
        async with child_server(flags, options.password) as child:
            server = os.path.abspath(options.data or folder)
            visit = await self._enter(front, Address("127.0.0.1", child.port), server)
            if options.solo:
                self.solo = Solo(options, session, self._welcome())
                await first_of(visit.stay(), child.watch(), self.solo.settle_doubts(front))
            else:
                session.note(Entry(Phrase("waiting.friends", address=session.friends_address)))
                await first_of(visit.stay(), child.watch())


_OTHER_WAYS = ("address", "solo", "tutorial", "host_game", "again")


def _listed(address: Address, answer: "Answer") -> Phrase:
    key = "find.locked" if answer.locked else "find.server" if answer.players else "find.empty"
    return Phrase(
        key, name=answer.name, address=str(address), names=answer.players, n=answer.online
    )
