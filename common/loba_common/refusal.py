"""The one way in which a move or a request is turned down."""

from typing import TypeAlias

Detail: TypeAlias = int | str | tuple[str, ...]


class Refusal(Exception):
    """A reason to branch on or translate, with the cards and numbers that it is about."""

    def __init__(self, reason: str, /, **data: Detail) -> None:
        super().__init__(reason)
        self.reason = reason
        self.data = data
