"""Open again what a page had open when it was reloaded, or lost its link."""

from collections.abc import Mapping
from contextlib import suppress

from loba_client.model.actions import Action
from loba_client.model.client import Client
from loba_client.model.dialogs import Menu, Page
from loba_client.web.kept import Draft
from loba_common.refusal import Refusal

# By a dialog's name, the actions that may have opened it. None of them does anything more.
_OPENERS: dict[str, tuple[str, ...]] = {"new": ("new", "new_rules"), "solo": ("solo", "new_game")}
_OWN_OPENERS = ("new_tournament", "invite", "settings", "standings", "scorepad", "pad")


def draft_of(client: Client, *, chatting: bool) -> Draft:
    dialogs = [each for each in client.dialogs if isinstance(each, Menu | Page)]
    for at, dialog in enumerate(dialogs):
        if _openers(dialog.name):
            for form in dialogs[at:]:
                if isinstance(form, Menu) and form.draft:
                    over_it = "" if form is dialog else form.name
                    return Draft(dialog.name, form.draft.answers(), chatting, over_it)
            return Draft(dialog.name, chatting=chatting)
    return Draft(chatting=chatting)


def reopen(client: Client, actions: Mapping[str, Action], draft: Draft) -> None:
    openers = (actions.get(name) for name in _openers(draft.dialog))
    if not (opener := next((each for each in openers if each and each.open), None)):
        return
    if any(isinstance(dialog, Menu) for dialog in client.dialogs):
        return
    client.close_all()  # such as a scorepad, which opens by itself
    opener.run()
    if isinstance(page := client.dialog, Page):
        for further in page.actions():
            if further.name == draft.over_it and further.name.startswith(("write:", "correct:")):
                further.run()
    if isinstance(menu := client.dialog, Menu) and menu.draft:
        for field, value in draft.answers.items():
            with suppress(Refusal):  # such as saved rules that have been deleted since
                menu.draft.set(field, value)


def _openers(dialog: str) -> tuple[str, ...]:
    return (dialog,) if dialog.partition(":")[0] in _OWN_OPENERS else _OPENERS.get(dialog, ())
