"""Something that a player can do. A front end binds its name to a key, a word or a tap."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from loba_client.texts import Phrase, Words


class Choice(Struct, frozen=True):
    """One value of a setting that shows them all."""

    name: str
    label: Words
    chosen: bool
    about: Words
    run: Callable[[], None]


class Action(NamedTuple):
    """A name with a colon, such as `card:3`, belongs to one thing on the screen."""

    name: str
    run: Callable[[], object]
    label: Words = ""
    open: bool = True  # only an open one is offered; running any other says why not
    about: Words = ""
    value: Words | None = None  # of a setting, which `adjust` steps through
    adjust: Callable[[int], None] | None = None
    set_typed: Callable[[str], None] | None = None  # for a setting that is a number
    choices: Sequence[Choice] = ()
    mark: Literal["", "changed", "clash", "chosen"] = ""
    fold: Literal["", "folded", "unfolded", "inside"] = ""  # a group's heading, or one of its items


def action(name: str, run: Callable[[], object], when: object = True, label: str = "") -> Action:
    return Action(name, run, Phrase(f"action.{label or name}"), bool(when))
