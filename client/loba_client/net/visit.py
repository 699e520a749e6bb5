"""Get into a server and stay in: hello, heartbeats, and coming back after a break."""

import asyncio
import getpass
from collections.abc import Callable
from itertools import chain, repeat

from loba_client.front import Front
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_client.net.tokens import Tokens
from loba_client.session import Session
from loba_client.texts import Phrase, ProblemError, Words, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.limits import NAME_CELLS, PING_SECONDS
from loba_protocol.messages import Error, Message, Ok, Welcome
from loba_protocol.requests import Hello, Ping
from loba_protocol.text import checked_name, clean

DEAD_LINK_SECONDS = 3 * PING_SECONDS
RETRY_SECONDS = (0.1, 0.3, 1.0, 2.0)
_PASSWORD_CHARS = 500


class Visit:
    """`server` names the place for its tokens: an address, or a data folder of our own."""

    def __init__(
        self,
        address: Address,
        server: str,
        session: Session,
        front: Front,
        tokens: Tokens,
        name: str | None,
        password: str | None,
    ) -> None:
        self._address = address
        self._server = server
        self._session = session
        self._front = front
        self._tokens = tokens
        self._name = name or ""
        self._password = password
        self._token: str | None = None
        self._link: Link
        self.on_new_name: Callable[[str], None] = lambda _: None  # with a seat that is handed over

    async def enter(self) -> None:
        """Raises `ProblemError` if there is no getting in."""
        try:
            self._use_name(checked_name(self._name))
        except Refusal as refusal:
            # First the address, so that nobody types a name only to be turned away.
            link, _ = await Link.dial(self._address, Ping())
            link.close()
            await self._ask_name([refusal_phrase(refusal)] if self._name else [])
        await self._greet()

    async def stay(self) -> None:
        """Runs until cancelled."""
        while True:
            why = await self._listen()
            self._session.disconnected(Phrase(f"link.{why}"))
            if why == "replaced":
                self._session.audit.give_way()
                options = [Phrase("ask.take_back", name=self._name), Phrase("ask.other_name")]
                if await self._front.pick(Phrase("link.replaced"), options):
                    await self._ask_name([])
            await self._reconnect(first_try=-1 if why == "nonsense" else 0)

    async def _reconnect(self, first_try: int) -> None:
        for pause in chain(RETRY_SECONDS[first_try:], repeat(RETRY_SECONDS[-1])):
            await asyncio.sleep(pause)
            try:
                await self._greet()
            except ProblemError as problem:
                self._explain_the_wait(problem.words)
            else:
                return

    def _explain_the_wait(self, why: Phrase) -> None:
        """A server that is back but turns us away says why, and that is told once."""
        told = self._session.trouble
        if why.key.startswith("refusal.") and not (told and told.key == why.key):
            self._session.disconnected(why)

    async def _greet(self) -> None:
        refused_tokens: set[str | None] = set()
        while True:
            hello = Hello(PROTOCOL, self._name, self._token, self._password)
            link, answer = await Link.dial(self._address, hello)
            if isinstance(answer, Welcome):
                self._link = link
                self._session.connected(link)
                self._receive(answer)
                return
            link.close()
            if not isinstance(answer, Error):
                raise ProblemError(Phrase("problem.not_loba", address=str(self._address)))
            if answer.code in ("bad_token", "name_taken"):
                refused_tokens.add(self._token)
            proven = self._tokens.proven(answer.data.get("proof"), *link.peer)
            if answer.code == "bad_token" and self._token:
                self._token = None
            elif proven and proven not in refused_tokens:
                self._token = proven
            elif answer.code in ("name_taken", "bad_name"):
                await self._ask_name([refusal_phrase(answer)])
            elif answer.code == "bad_password":
                question = [refusal_phrase(answer), Phrase("ask.password")]
                self._password = (await self._front.ask(question, secret=True))[:_PASSWORD_CHARS]
            else:
                raise ProblemError(refusal_phrase(answer))

    async def _ask_name(self, why: list[Words]) -> None:
        while True:
            proposal = "" if self._name else login_name()
            typed = await self._front.ask([*why, Phrase("ask.name")], proposal)
            try:
                return self._use_name(checked_name(typed))
            except Refusal as refusal:
                why = [refusal_phrase(refusal)]

    def _use_name(self, name: str) -> None:
        self._name, self._token = name, self._tokens.load(self._server, name)

    def _receive(self, message: Message) -> None:
        if isinstance(message, Welcome):
            self._name, self._token = clean(message.name)[:64], message.token[:256]
            self._tokens.save(self._server, self._name, self._token)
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
                if isinstance(message, Welcome):
                    self.on_new_name(self._name)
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


def login_name() -> str:
    try:
        return checked_name(getpass.getuser()[:NAME_CELLS])
    except (OSError, KeyError, ImportError, Refusal):
        return ""
