"""What a tap does in whatever is open over the page."""

from collections.abc import Iterable
from itertools import chain

from loba_client.model.actions import Action, Choice
from loba_client.model.client import Client
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Dialog, Menu, Page
from loba_client.web.wire import Tap


def tap_in_dialog(client: Client, dialog: Dialog, tap: Tap) -> None:
    if tap.do == "close":
        if not (isinstance(dialog, Menu) and dialog.required):
            client.close(dialog)
    elif isinstance(dialog, Menu) and dialog.keypad and tap.do.startswith("key:"):
        dialog.keypad(tap.do.removeprefix("key:"))
    elif isinstance(dialog, Menu):
        _tap_in_menu(client, dialog, tap)
    elif isinstance(dialog, Page):
        _run_named(chain(dialog.actions(), dialog.links, *dialog.tabs), tap.do)
    elif isinstance(dialog, Replay):
        _run_named(dialog.actions(), tap.do)


def _tap_in_menu(client: Client, menu: Menu, tap: Tap) -> None:
    verb, _, number = tap.do.partition(":")
    items = menu.items()
    item = {str(index): item for index, item in enumerate(items)}.get(number)
    if item and verb in ("set", "more", "less"):
        menu.refused.pop(item.name, None)
        if verb == "set" and item.set_typed and tap.text.strip():
            menu.refused[item.name] = tap.text
        elif verb != "set" and item.adjust:
            item.adjust(1 if verb == "more" else -1)
    # A refusal arrives together with the tap that left its field, so each tap meets it again.
    for each in items:
        if each.name in menu.refused and each.set_typed:
            each.set_typed(menu.refused[each.name])
            del menu.refused[each.name]
    if verb == "submit" and menu.submit:
        client.choose(menu, menu.submit)
    elif item and verb == "item":
        client.choose(menu, item)
    elif item and verb == "choice":
        _run_named(item.choices, tap.text)


def _run_named(offered: Iterable[Action | Choice], name: str) -> None:
    if found := next((each for each in offered if each.name == name), None):
        found.run()
