"""What has no button or key of its own, in a few groups: the common first, and the final last."""

from collections.abc import Iterable
from functools import partial

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.session.context import Context
from loba_client.texts import Phrase

_GROUPS = {
    "game": (
        "moves",
        "sheet",
        "flip",
        "review",
        "replay",
        "share_game",
        "new_game",
        "new_rules",
        "stop",
    ),
    "people": ("invite", "react", "emblem", "manage", "mute", "profile"),
    "club": ("standings", "scorepad", "tournament", "withdraw", "new_tournament"),
}
_LAST = ("organize", "settings", "help", "leave", "quit")
_UNDER_ANOTHER = ("announce", "games")
_AT_A_GLANCE = 4


def menu_of(context: Context, name: str, title: Phrase, actions: Iterable[Action]) -> Menu:
    rest = {each.name: each for each in actions if each.name not in _UNDER_ANOTHER}
    groups = {group: [rest.pop(n) for n in names if n in rest] for group, names in _GROUPS.items()}
    last = [rest.pop(name) for name in _LAST if name in rest]
    items = [*rest.values(), *(each for group in groups.values() for each in group), *last]
    if len(items) > _AT_A_GLANCE:
        headings = (_heading(context, *group) for group in groups.items() if group[1])
        items = [*rest.values(), *headings, *last]
    return Menu(name, title, lambda: items, numbered=True)


def _heading(context: Context, name: str, items: list[Action]) -> Action:
    if len(items) == 1:
        return items[0]
    title = Phrase(f"menu.{name}")
    inside = Menu(name, title, lambda: items, numbered=True)
    about = Phrase("menu.holds", items=[each.label for each in items])
    return Action(name, partial(context.open, inside), title, about=about)
