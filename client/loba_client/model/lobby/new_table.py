"""The New table form, as a menu: the presets first, and the options in groups behind them."""

from collections.abc import Collection, Iterator
from functools import partial

from loba_client.model.actions import Action, Choice, action
from loba_client.model.dialogs import Menu
from loba_client.model.lobby.rule_words import rule_sentence, value_words
from loba_client.model.lobby.saved_rules import SavedRules
from loba_client.model.lobby.table_form import (
    GROUPS,
    MAIN_FIELDS,
    MORE_FIELDS,
    TableForm,
    with_a_length,
)
from loba_client.model.numbers import number_or_word
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Texts, Words
from loba_common.refusal import Refusal
from loba_common.rules import OPTIONS, PRESETS
from loba_protocol.lobby import Create
from loba_protocol.tables import Rematch, TableInfo

_DIFFERENCES_TOLD = 3


class NewTable:
    def __init__(
        self, context: Context, rematch_at: TableInfo | None = None, without: Collection[str] = ()
    ) -> None:
        assert context.session.welcome
        self._context, self._without = context, without
        self.form = TableForm(context.session.welcome)
        self._saved = SavedRules(context, self.form, self._check)
        self._more = False
        self._unfolded = ""  # one group at a time, so that the form fits the screen
        send = context.session.outbox.send
        self.open = action("open", lambda: send(self.request()))
        if rematch_at:
            self.form.start_from(rematch_at)
            self.open = action("call_rematch", lambda: send(Rematch(self.request())))
        title = Phrase("form.rematch" if rematch_at else "form.title")
        self.menu = Menu("new", title, self._items, form=True, submit=self.open, draft=self.form)

    def request(self) -> Create:
        self._check()
        return self.form.request()

    def _check(self) -> None:
        """Names the two options as the form does."""
        if self.form.clash:
            raise Refusal("form_clash", why=Texts(self._context.settings.language)(self._clash()))

    def _items(self) -> list[Action]:
        items = [self._preset(), *map(self._option, self._shown(MAIN_FIELDS[1:]))]
        if self._more:
            return [*items, *self._groups(), *self._further()]
        label = self._counted(Phrase("form.more"), self._shown(MORE_FIELDS))
        more = Action("more", partial(setattr, self, "_more", True), label)
        return [*items, more._replace(about=Phrase("form.more_about"))]

    def _shown(self, fields: tuple[str, ...]) -> list[str]:
        return [field for field in fields if field not in self._without]

    def _groups(self) -> Iterator[Action]:
        for group, all_fields in GROUPS.items():
            fields, unfolded = self._shown(all_fields), group == self._unfolded
            if not fields:
                continue
            clashing = not self.form.clash.keys().isdisjoint(fields)
            yield Action(
                f"group:{group}",
                partial(setattr, self, "_unfolded", "" if unfolded else group),
                self._counted(Phrase(f"group.{group}"), fields),
                about=self._clash() if clashing else Phrase(f"group.{group}_about"),
                mark="clash" if clashing else "",
                fold="unfolded" if unfolded else "folded",
            )
            if unfolded:
                yield from (self._option(field)._replace(fold="inside") for field in fields)

    def _further(self) -> Iterator[Action]:
        form = self.form
        yield from self._saved.actions()
        if any(map(form.is_changed, OPTIONS)):
            yield Action("reset", form.forget_changes, Phrase("form.reset", preset=form.preset))

    def _counted(self, label: Phrase, fields: list[str]) -> Phrase:
        changed = sum(map(self.form.is_changed, fields))
        return Phrase("form.changed", name=label, n=changed) if changed else label

    def _setting(self, field: str, value: Words, about: Words) -> Action:
        step = partial(self.form.step, field)
        return Action(field, partial(step, 1), Phrase(f"option.{field}"), True, about, value, step)

    def _preset(self) -> Action:
        form = self.form
        about = self._how_it_differs(form.preset)
        if owner := form.saved.get(form.preset):
            about = Phrase("saved.by", name=owner)
        item = self._setting("preset", Phrase("form.preset", preset=form.preset), about)
        if self._more:
            return item
        # The rule sheet to the letter is a curiosity, which a newcomer should not meet first.
        rare = {"sheet"} - {form.preset} if form.presets.get("sheet") == PRESETS["sheet"] else ()
        names = [name for name in form.presets if name not in rare]

        def step(by: int) -> None:
            form.set("preset", names[(names.index(form.preset) + by) % len(names)])

        choices = list(map(self._choice, names))
        return item._replace(run=partial(step, 1), adjust=step, choices=choices)

    def _choice(self, name: str) -> Choice:
        label, run = Phrase("form.preset", preset=name), partial(self.form.set, "preset", name)
        return Choice(name, label, name == self.form.preset, self._how_it_differs(name), run)

    def _set_typed(self, field: str, typed: str) -> None:
        self.form.set(field, number_or_word(typed, self._context.settings.language))

    def _option(self, field: str) -> Action:
        form, value = self.form, self.form.get(field)
        shown, about = value_words(field, value), rule_sentence(field, value, self._bonus)
        if (field, value, form.get("ending")) == ("max_hands", 0, "first_out"):
            shown, about = value_words("ending", "first_out"), rule_sentence("ending", "first_out")
        item = self._setting(field, shown, about)
        if isinstance(value, int):
            item = item._replace(set_typed=partial(self._set_typed, field))
        if field in form.clash:
            return item._replace(mark="clash", about=self._clash())
        return item._replace(mark="changed" if form.is_changed(field) else "")

    @property
    def _bonus(self) -> int:
        return int(self.form.get("bonus_points"))

    def _clash(self) -> Phrase:
        first, second = (_option_words(*each) for each in self.form.clash.items())
        return Phrase("form.clash", first=first, second=second)

    def _how_it_differs(self, preset: str) -> Phrase:
        rules = self.form.presets[preset]
        if rules == PRESETS.get(preset):  # a house preset may have the name `sheet`
            return Phrase(f"form.about_{preset}")

        def differences(base: str) -> list[str]:
            usual = PRESETS[base], with_a_length(PRESETS[base])
            return [o for o in OPTIONS if all(getattr(rules, o) != getattr(u, o) for u in usual)]

        base = min(PRESETS, key=lambda name: len(differences(name)))
        told = [_option_words(option, getattr(rules, option)) for option in differences(base)]
        if untold := len(told[_DIFFERENCES_TOLD:]):
            told[_DIFFERENCES_TOLD:] = [Phrase("form.and_more", n=untold)]
        return Phrase("form.differs" if told else "form.same", preset=base, items=told)


def _option_words(option: str, value: int | str) -> Phrase:
    return Phrase("form.option", name=Phrase(f"option.{option}"), value=value_words(option, value))
