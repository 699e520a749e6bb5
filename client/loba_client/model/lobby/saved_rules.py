"""Save the form's rules on the server under a name, and delete them again."""

from collections.abc import Callable, Iterator

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu, Question
from loba_client.model.lobby.table_form import TableForm
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_common.refusal import Refusal
from loba_protocol.lobby import DeleteRules, SaveRules, preset_name
from loba_protocol.people import Welcome


class SavedRules:
    def __init__(self, context: Context, form: TableForm, check: Callable[[], None]) -> None:
        """`check` refuses a form that cannot be saved as it stands."""
        self._context, self._form, self._check = context, form, check

    def actions(self) -> Iterator[Action]:
        yield Action("save", self._ask_for_a_name, Phrase("saved.save"), about=Phrase("saved.why"))
        if self._is_mine(name := self._form.preset):
            label = Phrase("saved.delete", preset=name)
            yield Action("delete", lambda: self._confirm(label, lambda: self._delete(name)), label)

    @property
    def _welcome(self) -> Welcome:
        assert self._context.session.welcome
        return self._context.session.welcome

    def _is_mine(self, name: str) -> bool:
        welcome, owner = self._welcome, self._welcome.saved.get(name)
        return bool(owner and (welcome.organizer or owner == welcome.name))

    def _ask_for_a_name(self) -> None:
        self._check()
        proposal = self._form.preset if self._is_mine(self._form.preset) else ""
        self._context.question = Question(Phrase("saved.name"), self._named, proposal=proposal)

    def _named(self, typed: str) -> None:
        """Refuses what the server would, so that the name stays to be put right."""
        name = preset_name(typed)
        if name in self._welcome.presets and not self._is_mine(name):
            if owner := self._welcome.saved.get(name):
                raise Refusal("rules_not_yours", preset=name, name=owner)
            raise Refusal("rules_fixed", preset=name)
        if name in self._welcome.presets and name != self._form.preset:
            self._confirm(Phrase("saved.replace", preset=name), lambda: self._save(name))
        else:
            self._save(name)

    def _confirm(self, what: Phrase, run: Callable[[], None]) -> None:
        items = [Action("keep", lambda: None, Phrase("saved.keep")), Action("yes", run, what)]
        self._context.open(Menu("sure", Phrase("saved.sure"), lambda: items, numbered=True))

    def _save(self, name: str) -> None:
        def saved() -> None:
            self._form.offer(self._welcome, name)
            self._form.forget_changes()
            self._context.advice = Phrase("saved.saved", preset=name)

        request = SaveRules(name, self._form.options(), self._form.choices())
        self._context.session.outbox.send(request, saved)

    def _delete(self, name: str) -> None:
        def deleted() -> None:
            self._form.offer(self._welcome, self._form.preset)
            self._context.advice = Phrase("saved.deleted", preset=name)

        self._context.session.outbox.send(DeleteRules(name), deleted)
