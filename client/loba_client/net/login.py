"""Say hello until the server lets us in, asking the player for whatever it wants."""

import asyncio
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

from loba_client.model.session.context import Context
from loba_client.model.session.narration import Entry
from loba_client.net.address import Address
from loba_client.net.link import Link, Vet
from loba_client.net.questions import ask, pick
from loba_client.net.tokens import TokenKeeper
from loba_client.tasks import first_of
from loba_client.texts import Phrase, ProblemError, Words, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.basics import Error, Ok, Ping
from loba_protocol.people import Hello, Welcome
from loba_protocol.text import checked_name, clean

_PASSWORD_CHARS = 500
CLAIM_SECONDS = 1.5


class Login:
    """`server` names the place for its tokens: an address, or a data folder of our own."""

    def __init__(
        self, context: Context, server: str, tokens: TokenKeeper, name: str, password: str | None
    ) -> None:
        self.name = name
        self.proposed_name = ""
        self.code: str | None = None  # from the player's other device, and good for one hello
        self.window = os.urandom(8).hex()
        self.returning = False  # by itself, and not because the player asked
        self.extras: dict[str, Any] = {}  # further fields of every hello
        self.on_new_name: Callable[[str], None] = lambda _: None  # with a seat that is handed over
        self.vet: Vet | None = None  # checks a server before it is told the token or the password
        self._context = context
        self._server = server
        self._stored_for = server  # the place whose stored tokens may be sent
        self._tokens = tokens
        self.password = password
        self._token: str | None = None
        self._claim: str | None = None

    async def prepare(self, address: Address) -> None:
        if self.code or self.extras.get("screen"):
            return
        try:
            self._use_name(checked_name(self.name))
        except Refusal as refusal:
            # First the address, so that nobody types a name only to be turned away.
            link, _ = await Link.dial(address, Ping())
            link.close()
            await self.ask_name([refusal_phrase(refusal)] if self.name else [])

    async def greet(self, address: Address) -> tuple[Link, Welcome]:
        """Raises `ProblemError` if there is no getting in."""
        refused_tokens: set[str | None] = set()
        while True:
            link, answer = await Link.dial(address, self._hello(), self.vet)
            if isinstance(answer, Welcome):
                return link, answer
            link.close()
            if not isinstance(answer, Error):
                raise ProblemError(Phrase("problem.not_loba", address=str(address)))
            if answer.code in ("bad_token", "name_taken"):
                refused_tokens.add(self._token)
            proven = self._tokens.proven(answer.data.get("proof"), *link.peer)
            why = [refusal_phrase(answer)]
            if answer.reason == "bad_code":
                self.code, self._token = None, self._tokens.load(self._stored_for, self.name)
                if self._token:  # an old link, opened by one who has already moved here
                    self._context.session.note(Entry(why[0], "alarm"))
                else:
                    await self.ask_name(why)
            elif answer.reason == "replaced":
                await self.ask_which_window()
            elif answer.reason == "bad_organizer":
                del self.extras["organizer"]
                self._context.session.note(Entry(why[0], "alarm"))
            elif answer.reason == "claim_waiting":
                await self._wait_for_the_table(address)
            elif answer.reason == "claim_denied":
                await self.ask_name(why)
            elif answer.code == "bad_token" and self._token:
                self._token = None
            elif proven and proven not in refused_tokens:
                self._token = proven
            elif answer.data.get("claim") and not self._claim:
                await self._offer_to_claim()
            elif answer.code in ("name_taken", "bad_name"):
                elsewhere = [Phrase("move.hint")] if answer.reason == "name_in_use" else []
                await self.ask_name([*why, *elsewhere])
            elif answer.code == "bad_password":
                typed = await ask(self._context, Phrase("ask.password"), why, secret=True)
                self.password = typed[:_PASSWORD_CHARS]
            else:
                raise ProblemError(why[0])

    async def ask_which_window(self) -> None:
        options = [Phrase("ask.take_back", name=self.name), Phrase("ask.other_name")]
        if await pick(self._context, Phrase("link.replaced"), options):
            await self.ask_name([])
        self.returning = False

    async def ask_name(self, why: Sequence[Words]) -> None:
        while True:
            proposal = "" if self.name else self.proposed_name
            typed = await ask(self._context, Phrase("ask.name"), why, proposal)
            if re.fullmatch(r"[0-9]{6}", code := typed.replace(" ", "")):
                self.name, self.code, self._token, self._claim = code, code, None, None
                return None
            try:
                return self._use_name(checked_name(typed))
            except Refusal as refusal:
                why = [refusal_phrase(refusal)]

    def welcomed(self, welcome: Welcome) -> None:
        self.returning = True
        name, self.name = self.name, clean(welcome.name)[:64]
        self._token, self.code, self._claim = welcome.token[:256], None, None
        self._tokens.save(self._server, self.name, self._token)
        if name != self.name:
            self.on_new_name(self.name)

    def follow(self, address: Address) -> None:
        """The server has moved, and its next welcome is to be remembered there."""
        self._server = self._stored_for = str(address)

    def start_anew(self) -> None:
        """For another server, which gets none of this one's secrets."""
        self.password, self.vet, self._stored_for = None, None, ""
        self._use_name(self.name)
        self.extras.pop("organizer", None)

    def _hello(self) -> Hello:
        token, password = None if self.code else self._token, self.password
        return Hello(
            PROTOCOL,
            self.name,
            token,
            password,
            self.code,
            self._claim,
            window=self.window,
            returning=self.returning,
            **self.extras,
        )

    async def _offer_to_claim(self) -> None:
        options = [Phrase("claim.ask", name=self.name), Phrase("ask.other_name")]
        if await pick(self._context, Phrase("claim.seated", name=self.name), options):
            await self.ask_name([])
        else:
            self._claim = os.urandom(16).hex()

    async def _wait_for_the_table(self, address: Address) -> None:
        """Until somebody answers the claim, which lasts for as long as the hello is repeated."""

        async def keep_asking() -> None:
            while True:
                await asyncio.sleep(CLAIM_SECONDS)
                link, answer = await Link.dial(address, self._hello(), self.vet)
                link.close()
                if isinstance(answer, Welcome):
                    return self.welcomed(answer)
                if not (isinstance(answer, Error) and answer.reason == "claim_waiting"):
                    return refusals.append(answer)

        refusals: list[Error | Ok] = []
        waiting = pick(self._context, Phrase("claim.waiting"), [Phrase("ask.other_name")])
        await first_of(keep_asking(), waiting)
        if self._claim:
            await self.ask_name([refusal_phrase(r) for r in refusals if isinstance(r, Error)])

    def _use_name(self, name: str) -> None:
        self._claim = None
        self.name, self._token = name, self._tokens.load(self._stored_for, name)
