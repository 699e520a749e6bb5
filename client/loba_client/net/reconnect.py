"""Stay on a server: heartbeats, and coming back after a break."""

import asyncio
from itertools import chain, repeat

from loba_client.model.context import Context
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_client.net.login import Login
from loba_client.net.questions import pick
from loba_client.texts import Phrase, ProblemError
from loba_common.refusal import Refusal
from loba_protocol.limits import PING_SECONDS
from loba_protocol.messages import Error, Message, Ok, Welcome
from loba_protocol.requests import Ping

DEAD_LINK_SECONDS = 3 * PING_SECONDS
RETRY_SECONDS = (0.1, 0.3, 1.0, 2.0)


class Reconnector:
    def __init__(self, context: Context, address: Address, login: Login) -> None:
        self.login = login
        self._context = context
        self._session = context.session
        self._address = address
        self._link: Link

    async def enter(self) -> None:
        """Raises `ProblemError` if there is no getting in."""
        await self.login.prepare(self._address)
        await self._greet()

    def hang_up(self) -> None:
        """For one that has entered, and will not stay."""
        self._link.close()

    async def stay(self) -> None:
        """Runs until cancelled."""
        while True:
            why = await self._listen()
            self._session.disconnected(Phrase(f"link.{why}"))
            if why == "replaced":
                self._session.audit.give_way()
                options = [Phrase("ask.take_back", name=self.login.name), Phrase("ask.other_name")]
                if await pick(self._context, Phrase("link.replaced"), options):
                    await self.login.ask_name([])
            await self._reconnect(first_try=-1 if why == "nonsense" else 0)

    async def _reconnect(self, first_try: int) -> None:
        for pause in chain(RETRY_SECONDS[first_try:], repeat(RETRY_SECONDS[-1])):
            await asyncio.sleep(pause)
            try:
                await self._greet()
                return
            except ProblemError as problem:
                self._explain_the_wait(problem.words)

    def _explain_the_wait(self, why: Phrase) -> None:
        """A server that is back but turns us away says why, and that is told once."""
        told = self._session.trouble
        if why.key.startswith("refusal.") and not (told and told.key == why.key):
            self._session.disconnected(why)

    async def _greet(self) -> None:
        self._link, welcome = await self.login.greet(self._address)
        self._session.connected(self._link)
        self._receive(welcome)

    def _receive(self, message: Message) -> None:
        if isinstance(message, Welcome):
            self.login.welcomed(message)
        self._session.receive(message)

    async def _listen(self) -> str:
        """Pass on what the server says, and return why that ended."""
        link = self._link
        heartbeat = asyncio.create_task(_beat(link))
        try:
            while True:
                async with asyncio.timeout(DEAD_LINK_SECONDS):
                    message = await link.receive()
                if isinstance(message, Error) and message.code in ("replaced", "stopping"):
                    return message.code
                if message != Ok(0):
                    self._receive(message)
        except OSError:
            return "lost"
        except Refusal:
            return "nonsense"
        finally:
            heartbeat.cancel()
            link.close()


async def _beat(link: Link) -> None:
    while True:
        await asyncio.sleep(PING_SECONDS)
        link.send(Ping(), id=0)
