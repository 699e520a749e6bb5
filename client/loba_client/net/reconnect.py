"""Stay on a server: heartbeats, and coming back after a break."""

import asyncio
from contextlib import suppress
from itertools import chain, repeat

from loba_client.model.session.context import Context
from loba_client.model.session.narration import Entry
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_client.net.login import Login
from loba_client.net.questions import pick, tell
from loba_client.net.same_server import STRANGER, locate
from loba_client.tasks import first_of
from loba_client.texts import Phrase, ProblemError
from loba_common.refusal import Refusal
from loba_protocol.basics import Error, Ok, Ping
from loba_protocol.limits import PING_SECONDS
from loba_protocol.messages import Message
from loba_protocol.people import Addresses, Profile, Welcome

DEAD_LINK_SECONDS = 3 * PING_SECONDS
RETRY_SECONDS = (0.1, 0.3, 1.0, 2.0)
ASK_AGAIN_SECONDS = 60
_SIGNED_OUT = ("signed_out", "name_freed")


class Reconnector:
    def __init__(self, context: Context, address: Address, login: Login) -> None:
        self.login = login
        self._context = context
        self._session = context.session
        self.address = address
        self._link: Link
        self._offered: tuple[str, ...] = ()

    async def enter(self) -> None:
        """Raises `ProblemError` if there is no getting in."""
        await self.login.prepare(self.address)
        await self._reach(search=False)

    def hang_up(self) -> None:
        """For one that has entered, and will not stay."""
        self._link.close()

    async def stay(self) -> None:
        """Runs until cancelled, or raises `ProblemError` at a table that it cannot read."""
        while True:
            why = await self._listen()
            if why in _SIGNED_OUT:
                await self.login.signed_out(Phrase(f"refusal.{why}"))
                await self._reconnect(first_try=0)
                continue
            if why == "banned":
                self._explain_the_wait(Phrase("refusal.banned"))
            else:
                self._session.disconnected(Phrase(f"link.{why}"))
            self._session.audit.give_way()  # a window that was cut off never hears `replaced`
            if why == "replaced":
                await self.login.ask_which_window()
            await self._reconnect(first_try=-1 if why == "nonsense" else 0)

    async def _reconnect(self, first_try: int) -> None:
        for pause in chain(RETRY_SECONDS[first_try:], repeat(RETRY_SECONDS[-1])):
            await asyncio.sleep(pause)
            try:
                await self._reach(search=self.login.tls and not self.address.is_loopback)
                return
            except ProblemError as problem:
                self._explain_the_wait(problem.words)

    async def _reach(self, *, search: bool) -> None:
        try:
            if search:
                await self._follow()
            await self._greet()
        except ProblemError as problem:
            if problem.words.key != STRANGER:
                raise
            await first_of(self._keep_looking(), self._offer_stranger(problem.words))
            await self._greet()

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(RETRY_SECONDS[-1])
            with suppress(ProblemError):
                return await self._follow()

    async def _offer_stranger(self, about: Phrase) -> None:
        while not await pick(self._context, about, [Phrase("moved.wait"), Phrase("moved.join")]):
            tell(self._context, Phrase("moved.looking"))
            await asyncio.sleep(ASK_AGAIN_SECONDS)
        self.login.start_anew()
        self._session.forget_server()

    async def _follow(self) -> None:
        if (address := await locate(self.login.key, self.address, self._offered)) != self.address:
            self.address = address
            self._context.settings.remember(last_server=str(address))
            self._session.friends_address = str(address)
            self._session.note(Entry(Phrase("moved.found", address=str(address))))

    def _explain_the_wait(self, why: Phrase) -> None:
        """A server that is back but turns us away says why, and that is told once."""
        told = self._session.trouble
        if why.key.startswith(("refusal.", "problem.too_old")) and not (
            told and told.key == why.key
        ):
            if why.key == "refusal.banned":  # no seat is kept, so none is shown
                self._session.forget_server()
                tell(self._context, why)
            self._session.disconnected(why)

    async def _greet(self) -> None:
        self._link, welcome = await self.login.greet(self.address)
        self._context.progress = ""
        self._session.connected(self._link)
        self._receive(welcome)

    def _receive(self, message: Message) -> None:
        if isinstance(message, Welcome):
            self.login.welcomed(message)
        elif isinstance(message, Profile):
            self.login.renamed(message.name)
        if isinstance(message, Welcome | Addresses):
            self._note_addresses(message.addresses)
        self._session.receive(message)

    def _note_addresses(self, offered: tuple[str, ...]) -> None:
        """On the server's own machine, only the server knows where friends can reach it."""
        before, self._offered, session = self._offered, offered, self._session
        moved = before and offered and before != offered and self._context.venue != "solo"
        if moved and self.address.is_loopback and session.friends_address in ("", *before):
            best = "" if offered[0].startswith(("127.", "[::1]")) else offered[0]
            told, session.friends_address = session.friends_address, best
            if best not in ("", told):
                session.note(Entry(Phrase("waiting.friends", address=best)))

    async def _listen(self) -> str:
        """Pass on what the server says, and return why that ended."""
        link = self._link
        heartbeat = asyncio.create_task(_beat(link))
        try:
            while True:
                async with asyncio.timeout(DEAD_LINK_SECONDS):
                    message = await link.receive()
                if isinstance(message, Error) and message.code in ("replaced", "stopping"):
                    return message.reason if message.reason in _SIGNED_OUT else message.code
                if isinstance(message, Error) and (message.id, message.reason) == (None, "banned"):
                    return "banned"
                if message != Ok(0):
                    self._receive(message)
        except OSError:
            return "lost"
        except Refusal as refusal:
            if refusal.data.get("field") == "table":  # coming back would only meet it again
                raise ProblemError(Phrase("problem.update", address=str(self.address))) from None
            return "nonsense"
        finally:
            heartbeat.cancel()
            link.close()


async def _beat(link: Link) -> None:
    while True:
        await asyncio.sleep(PING_SECONDS)
        link.send(Ping(), id=0)
