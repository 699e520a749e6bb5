"""The little that getting to a table needs from either kind of client."""

from collections.abc import Sequence
from typing import Protocol

from loba_client.texts import Words


class Front(Protocol):
    def tell(self, words: Words) -> None:
        """Say what is going on while the player waits."""

    async def ask(self, lines: Sequence[Words], proposal: str = "", *, secret: bool = False) -> str:
        """The last line is the question, and any before it say why it is asked."""

    async def pick(self, question: Words, options: Sequence[Words]) -> int: ...
