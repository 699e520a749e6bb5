"""The New table form, as a menu."""

from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.context import Context
from loba_client.model.dialogs import Menu
from loba_client.model.table_form import MAIN_FIELDS, TableForm, number_or_word
from loba_client.model.wording import rule_sentence, value_words
from loba_client.texts import Phrase
from loba_common.rules import PRESETS
from loba_protocol.messages import TableInfo
from loba_protocol.requests import Rematch


class NewTable:
    def __init__(self, context: Context, rematch_at: TableInfo | None = None) -> None:
        assert context.session.welcome
        self.form = form = TableForm(context.session.welcome)
        self._fields: tuple[str, ...] = MAIN_FIELDS
        send = context.session.outbox.send
        self.open = action("open", lambda: send(form.request()))
        if rematch_at:
            form.start_from(rematch_at)
            self.open = action("call_rematch", lambda: send(Rematch(form.request())))
        title = Phrase("form.rematch" if rematch_at else "form.title")
        self.menu = Menu("new", title, self._items, form=True, submit=self.open)

    def _items(self) -> list[Action]:
        items = list(map(self._item, self._fields))
        more = Action("more", self._more, Phrase("form.more"), about=Phrase("form.more_about"))
        return [*items, more] if self._fields == MAIN_FIELDS else items

    def _item(self, field: str) -> Action:
        form, value = self.form, self.form.get(field)
        step = partial(form.step, field)
        item = Action(field, partial(step, 1), Phrase(f"option.{field}"), adjust=step)
        if field == "preset":
            about = Phrase(f"form.about_{value if value in PRESETS else 'house'}")
            return item._replace(value=str(value), about=about)
        if isinstance(value, int):
            item = item._replace(set_typed=lambda typed: form.set(field, number_or_word(typed)))
        return item._replace(value=value_words(field, value), about=rule_sentence(field, value))

    def _more(self) -> None:
        self._fields = MAIN_FIELDS + self.form.more_fields
