"""What a tap does in whatever is open over the page."""

from loba_client.model.client import Client
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Dialog, Menu, Page
from loba_client.web.wire import Tap


def tap_in_dialog(client: Client, dialog: Dialog, tap: Tap) -> None:
    verb, _, number = tap.do.partition(":")
    if verb == "close":
        if not (isinstance(dialog, Menu) and dialog.required):
            client.close(dialog)
        return
    if isinstance(dialog, Page | Replay):
        for action in dialog.actions():
            if action.name == tap.do:
                action.run()
                break
    if not isinstance(dialog, Menu):
        return
    item = {str(index): item for index, item in enumerate(dialog.items())}.get(number)
    if verb == "submit" and dialog.submit:
        client.choose(dialog, dialog.submit)
    elif item and verb == "item":
        client.choose(dialog, item)
    elif item and verb == "choice":
        for choice in item.choices:
            if choice.name == tap.text:
                choice.run()
    elif item and item.adjust and verb in ("more", "less"):
        item.adjust(1 if verb == "more" else -1)
    elif item and item.set_typed and verb == "set":
        item.set_typed(tap.text)
