"""Say hello until the server lets us in, asking the player for whatever it wants."""

from collections.abc import Callable, Sequence

from loba_client.model.context import Context
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_client.net.questions import ask
from loba_client.net.tokens import Tokens
from loba_client.texts import Phrase, ProblemError, Words, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol import PROTOCOL
from loba_protocol.features import FEATURES
from loba_protocol.messages import Error, Welcome
from loba_protocol.requests import Hello, Ping
from loba_protocol.text import checked_name, clean

_PASSWORD_CHARS = 500


class Login:
    """`server` names the place for its tokens: an address, or a data folder of our own."""

    def __init__(
        self, context: Context, server: str, tokens: Tokens, name: str, password: str | None
    ) -> None:
        self.name = name
        self.proposed_name = ""
        self.on_new_name: Callable[[str], None] = lambda _: None  # with a seat that is handed over
        self._context = context
        self._server = server
        self._tokens = tokens
        self._password = password
        self._token: str | None = None

    async def prepare(self, address: Address) -> None:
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
            hello = Hello(PROTOCOL, self.name, self._token, self._password, tuple(FEATURES))
            link, answer = await Link.dial(address, hello)
            if isinstance(answer, Welcome):
                return link, answer
            link.close()
            if not isinstance(answer, Error):
                raise ProblemError(Phrase("problem.not_loba", address=str(address)))
            if answer.code in ("bad_token", "name_taken"):
                refused_tokens.add(self._token)
            proven = self._tokens.proven(answer.data.get("proof"), *link.peer)
            why = [refusal_phrase(answer)]
            if answer.code == "bad_token" and self._token:
                self._token = None
            elif proven and proven not in refused_tokens:
                self._token = proven
            elif answer.code in ("name_taken", "bad_name"):
                await self.ask_name(why)
            elif answer.code == "bad_password":
                typed = await ask(self._context, Phrase("ask.password"), why, secret=True)
                self._password = typed[:_PASSWORD_CHARS]
            else:
                raise ProblemError(why[0])

    async def ask_name(self, why: Sequence[Words]) -> None:
        while True:
            proposal = "" if self.name else self.proposed_name
            typed = await ask(self._context, Phrase("ask.name"), why, proposal)
            try:
                return self._use_name(checked_name(typed))
            except Refusal as refusal:
                why = [refusal_phrase(refusal)]

    def welcomed(self, welcome: Welcome) -> None:
        name, self.name = self.name, clean(welcome.name)[:64]
        self._token = welcome.token[:256]
        self._tokens.save(self._server, self.name, self._token)
        if name != self.name:
            self.on_new_name(self.name)

    def _use_name(self, name: str) -> None:
        self.name, self._token = name, self._tokens.load(self._server, name)
