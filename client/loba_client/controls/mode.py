"""A mode is what the player is doing: it has a status line and the actions that work now."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from loba_client.texts import Phrase, Words

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui


class Action(NamedTuple):
    """`key` is a key's name, or a click's such as `meld:3`. One with a label is on the key bar."""

    key: str
    run: Callable[[], object]
    label: Phrase | None = None


class Prompt(NamedTuple):
    """A line that is being typed. While it is open, keys are text and nothing else."""

    label: Words
    submit: Callable[[str], None]
    typed: str = ""
    secret: bool = False
    required: bool = False
    chat: bool = False


class Mode:
    def __init__(self, ui: "Ui") -> None:
        self.ui = ui
        self.session = ui.session

    def status(self) -> list[Words]:
        return []

    def actions(self) -> Iterator[Action]:
        yield from ()

    def close(self) -> None:
        self.ui.overlays.remove(self)


def action(key: str, run: Callable[[], object], label: str, when: object = True) -> Action:
    """An action that is on the key bar `when` it works. Otherwise its key can still say why not."""
    return Action(key, run, Phrase(f"key.{label}") if when else None)
