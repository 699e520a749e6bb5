"""The one way in which a move or a request is turned down."""

from functools import cached_property
from typing import TypeAlias

from loba_common.arguments import mistake

Detail: TypeAlias = int | str | tuple[str, ...]


class Refusal(Exception):
    """A reason to branch on or translate, with the cards and numbers that it is about."""

    def __init__(self, reason: str, /, **data: Detail) -> None:
        if not isinstance(reason, str):
            raise mistake("reason", "a string", reason)
        super().__init__(reason)
        self.reason = reason
        self.data = data

    @cached_property
    def __notes__(self) -> list[str]:  # type: ignore[override]
        """What a traceback prints under the reason. Most refusals are never printed."""
        return [f"{name}: {detail}" for name, detail in self.data.items()]
