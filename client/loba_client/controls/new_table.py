"""The New table form."""

from collections.abc import Iterator
from functools import partial
from string import digits
from typing import TYPE_CHECKING

from loba_client.controls.menu import Item, Menu
from loba_client.controls.mode import Action, Prompt, action
from loba_client.table_form import MAIN_FIELDS, MORE_FIELDS, TableForm, number_or_word
from loba_client.texts import Phrase, Words
from loba_client.wording import rule_sentence, value_words
from loba_common.rules import PRESETS
from loba_protocol.messages import Welcome

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui


class NewTable(Menu):
    def __init__(self, ui: "Ui", welcome: Welcome) -> None:
        super().__init__(ui, Phrase("form.title"))
        self._form = TableForm(welcome)
        self._fields: tuple[str, ...] = MAIN_FIELDS

    @property
    def items(self) -> list[Item]:
        items = list(map(self._item, self._fields))
        if self._fields == MAIN_FIELDS:
            items.append(
                Item(Phrase("form.more"), self._more, "m", about=Phrase("form.more_about"))
            )
        return items

    def actions(self) -> Iterator[Action]:
        if self.cursor < len(self._fields):
            field = self._fields[self.cursor]
            yield action("enter", self._open, "open")
            if isinstance(self._form.get(field), int):
                yield from (Action(digit, partial(self._type, field, digit)) for digit in digits)
        yield from super().actions()

    def choose(self, index: int) -> None:
        self.items[index].run()

    def _item(self, field: str) -> Item:
        value = self._form.get(field)
        about: Words
        if field == "preset":
            about = Phrase(f"form.about_{value if value in PRESETS else 'house'}")
        else:
            about = rule_sentence(field, value)
        return Item(
            label=Phrase(f"option.{field}"),
            run=self._open,
            value=str(value) if field == "preset" else value_words(field, value),
            adjust=partial(self._form.step, field),
            about=about,
        )

    def _more(self) -> None:
        self.cursor = len(MAIN_FIELDS)
        self._fields = MAIN_FIELDS + MORE_FIELDS

    def _type(self, field: str, first_digit: str) -> None:
        def submit(typed: str) -> None:
            self._form.set(field, number_or_word(typed))

        self.ui.prompt = Prompt(Phrase(f"option.{field}"), submit, first_digit)

    def _open(self) -> None:
        self.session.outbox.send(self._form.request())
        self.close()
