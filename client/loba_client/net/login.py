"""Say hello until the server lets us in, asking the player for whatever it wants."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from loba_client.model.session.context import Context
from loba_client.model.session.narration import Entry
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_client.net.questions import ask, pick
from loba_client.net.same_server import check_key
from loba_client.net.tokens import TokenKeeper
from loba_client.texts import Phrase, ProblemError, Words, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.basics import Error, Ping
from loba_protocol.people import MOVE_CODE_DIGITS, Hello, Welcome, digits_of
from loba_protocol.text import checked_name, clean

_PASSWORD_CHARS = 500


class Login:
    def __init__(
        self, context: Context, tokens: TokenKeeper, name: str, password: str | None
    ) -> None:
        self.name, self.password = name, password
        self.proposed_name = ""
        self.key = ""  # of the server. Once it is known, no other is told anything
        self.code: str | None = None  # from the player's other device, and good for one hello
        self.organizer: str | None = None  # the organizer's code
        self.token_organizer: str | None = None  # the same, but only for the token's owner
        self.window = os.urandom(8).hex()
        self.returning = False  # by itself, and not because the player asked
        self.extras: dict[str, Any] = {}  # further fields of every hello
        self.on_new_name: Callable[[str], None] = lambda _: None
        self.on_signed_out: Callable[[], None] = lambda: None
        self.lent: Callable[[], bool] = lambda: False  # so somebody else is waiting to have it back
        self.other_token: Callable[[str], str | None] = lambda _: None  # than one that is unknown
        self._context, self._tokens = context, tokens
        self._token: str | None = None
        self._tried_stored = self._tried_other = self._claim = False

    @property
    def tls(self) -> bool:
        return "gateway" not in self.extras

    async def prepare(self, address: Address) -> None:
        self.key = self._tokens.key_at(str(address))
        # With the organizer's code, the server may know the name.
        if self.code or self.extras.get("screen") or (self.organizer and not self.name):
            return
        try:
            self._use_name(checked_name(self.name))
        except Refusal as refusal:
            # First the address, so that nobody types a name only to be turned away.
            link, _ = await Link.dial(address, lambda _: Ping(), tls=self.tls)
            link.close()
            await self.ask_name([refusal_phrase(refusal)] if self.name else [])

    async def greet(self, address: Address) -> tuple[Link, Welcome]:
        """Raises `ProblemError` if there is no getting in."""
        while True:
            link, answer = await Link.dial(address, partial(self._hello, address), tls=self.tls)
            if isinstance(answer, Welcome):
                self._tokens.note_key(str(address), self.key)
                return link, answer
            link.close()
            if not isinstance(answer, Error):
                raise ProblemError(Phrase("problem.not_loba", address=str(address)))
            await self._put_right(answer)

    async def ask_which_window(self) -> None:
        options = [Phrase("ask.take_back", name=self.name), Phrase("ask.other_name")]
        if await pick(self._context, Phrase("link.replaced"), options):
            await self.ask_name([])
        self.returning = False

    async def ask_name(self, why: Sequence[Words], proposal: str = "") -> None:
        while True:
            proposal = proposal or ("" if self.name else self.proposed_name)
            typed = await ask(self._context, Phrase("ask.name"), why, proposal)
            if len(code := digits_of(typed)) == MOVE_CODE_DIGITS:
                self._use_name("")
                self.code = code
                return None
            try:
                return self._use_name(checked_name(typed))
            except Refusal as refusal:
                why = [refusal_phrase(refusal)]

    async def signed_out(self, why: Phrase) -> None:
        """Nothing of the player's stays on this device, or on its screen."""
        self._tokens.forget(self.key, self._token or "")
        self._use_name("")
        self.token_organizer = None
        if self.returning and self._context.venue != "hosting":  # whose code nobody else has
            self.organizer = None
        self._context.question = None
        self._context.close_all()
        self._context.session.forget_server()
        self.on_signed_out()
        if self.name:  # of the browser's owner, who had lent it
            self._use_name(self.name)
        else:
            await self.ask_name([why])

    def welcomed(self, welcome: Welcome) -> None:
        if self.name and not self.code:  # what was typed will be typed again
            self._tokens.save(self.key, self.name, welcome.token[:256])
        self._token, self.code, self._claim, self.returning = welcome.token[:256], None, False, True
        self._tried_other = False
        self.renamed(welcome.name)

    def renamed(self, name: str) -> None:
        before, self.name = self.name, clean(name)[:64]
        self._tokens.save(self.key, self.name, self._token or "")
        if before != self.name:
            self.on_new_name(self.name)

    def start_anew(self) -> None:
        """For another server, which gets none of this one's secrets."""
        self.key, self.password, self.organizer, self.code = "", None, None, None
        self._use_name(self.name)

    def _hello(self, address: Address, key: str) -> Hello:
        check_key(self.key, key, address)
        self.key = key
        if not (self._tried_stored or self.code):
            self._token, self._tried_stored = self._tokens.load(key, self.name), True
        token = None if self.code else self._token
        return Hello(
            PROTOCOL,
            self.name,
            token,
            self.password,
            self.code,
            exact=True,
            claim=self._claim or None,
            old_tokens=() if token else self._tokens.old_ones(key),
            organizer=self.organizer or (self.token_organizer if token else None),
            window=self.window,
            returning=self.returning,
            **self.extras,
        )

    async def _put_right(self, refused: Error) -> None:
        why, session = refusal_phrase(refused), self._context.session
        if refused.reason == "bad_code":
            self.code = None
            if self._tokens.load(self.key, self.name):  # an old link, opened once more
                session.note(Entry(why, "alarm"))
            else:
                await self.ask_name([why])
        elif refused.reason == "replaced":
            await self.ask_which_window()
        elif refused.reason == "bad_organizer":
            self.organizer = self.token_organizer = None
            session.note(Entry(why, "alarm"))
        elif refused.reason == "token_withdrawn" or (refused.reason == "banned" and self.lent()):
            await self.signed_out(why)
        elif refused.code == "bad_token" and self._token:
            other = None if self._tried_other else self.other_token(self._token)
            self._token, self._tried_other = other, True
            self.organizer = self.organizer or self.token_organizer
        elif refused.code == "name_taken" and not self._claim:
            await self._ask_who(refused)
        elif refused.code in ("name_taken", "bad_name") or refused.reason == "too_often":
            await self.ask_name([why] if self.name else [])
        elif refused.code == "bad_password" and self._context.venue == "solo":
            raise ProblemError(Phrase("problem.solo_link"))  # nobody chose it, or knows it
        elif refused.code == "bad_password":
            typed = await ask(self._context, Phrase("ask.password"), [why], secret=True)
            self.password = typed[:_PASSWORD_CHARS]
        else:
            raise ProblemError(why)

    async def _ask_who(self, taken: Error) -> None:
        name, free = (clean(str(taken.data.get(each, "")))[:64] for each in ("name", "free"))
        about = Phrase("claim.here" if taken.reason == "name_in_use" else "claim.known", name=name)
        answers = [Phrase("claim.yes", name=name), Phrase("claim.no")]
        alone = self._context.venue == "solo" and self.organizer  # then every name is theirs
        if not alone and await pick(self._context, about, answers, Phrase("claim.title")):
            return await self.ask_name([Phrase("claim.another", name=name)], free)
        self.name, self._claim = self.name or name, True
        return None

    def _use_name(self, name: str) -> None:
        self.name, self._token, self._tried_stored, self._claim = name, None, False, False
