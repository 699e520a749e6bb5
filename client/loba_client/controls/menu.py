"""A list to choose from, shown over the screen."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from loba_client.controls.mode import Action, Mode, action
from loba_client.texts import Words

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui


class Item(NamedTuple):
    label: Words
    run: Callable[[], object]
    key: str = ""
    value: Words | None = None  # of a setting, which `adjust` steps through
    adjust: Callable[[int], None] | None = None
    about: Words = ""


def numbered(items: Sequence[Item]) -> list[Item]:
    return [item._replace(key=str(n)) if n <= 9 else item for n, item in enumerate(items, 1)]


class Menu(Mode):
    """Choosing an item closes it; changing a setting does not."""

    def __init__(
        self, ui: "Ui", title: Words, items: Sequence[Item] = (), question: Words = ""
    ) -> None:
        super().__init__(ui)
        self.title = title
        self.cursor = 0
        self.required = False  # an answer is awaited, so it cannot be dismissed
        self._items = items
        self._question = question

    @property
    def items(self) -> Sequence[Item]:
        return self._items

    def status(self) -> list[Words]:
        return [self.items[self.cursor].about or self._question]

    def actions(self) -> Iterator[Action]:
        here = self.items[self.cursor]
        yield action("enter", partial(self.choose, self.cursor), "choose")
        yield action("up", partial(self._step, -1), "up")
        yield action("down", partial(self._step, 1), "down")
        for key, step in (("tab", 1), ("s-tab", -1), ("wheel-down", 1), ("wheel-up", -1)):
            yield Action(key, partial(self._step, step))
        if here.adjust:
            yield action("right", partial(here.adjust, 1), "change")
            yield Action("left", partial(here.adjust, -1))
        for index, item in enumerate(self.items):
            yield Action(f"item:{index}", partial(self._click, index, 1))
            yield Action(f"less:{index}", partial(self._click, index, -1))
            yield Action(item.key, partial(self.choose, index))
        if self.required:
            yield action("q", self.ui.quit, "quit")
        else:
            yield action("escape", self.close, "back")
            yield Action("q", self.close)

    def choose(self, index: int) -> None:
        item = self.items[index]
        if not item.adjust:
            self.close()
        item.run()

    def _step(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.items)

    def _click(self, index: int, step: int) -> None:
        self.cursor = index
        if adjust := self.items[index].adjust:
            adjust(step)
        else:
            self.choose(index)
