"""How a subject says which requests it answers."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeAlias


class Route(NamedTuple):
    handler: Callable[[Any, Any], Awaitable[None] | None]  # of a user and their request
    heavy: bool = False  # it costs the disk or other clients, so a flood of it is slowed more
    for_screens: bool = False
    for_organizer: bool = False
    for_host: bool = False  # the organizer, at the server's own machine
    for_outsiders: bool = False  # who wait behind a locked door


Routes: TypeAlias = dict[type, Route]
