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
_OPENERS |= {name: (name,) for name in ("new_tournament", "invite", "settings", "standings")}


def draft_of(client: Client, *, chatting: bool) -> Draft:
    for dialog in client.dialogs:
        if isinstance(dialog, Menu | Page) and dialog.name in _OPENERS:
            form = dialog.draft if isinstance(dialog, Menu) else None
            return Draft(dialog.name, form.answers() if form else {}, chatting)
    return Draft(chatting=chatting)


def reopen(client: Client, actions: Mapping[str, Action], draft: Draft) -> None:
    openers = (actions.get(name) for name in _OPENERS.get(draft.dialog, ()))
    if client.dialog or not (
        opener := next((each for each in openers if each and each.open), None)
    ):
        return
    opener.run()
    if isinstance(menu := client.dialog, Menu) and menu.draft:
        for field, value in draft.answers.items():
            with suppress(Refusal):  # such as saved rules that have been deleted since
                menu.draft.set(field, value)
