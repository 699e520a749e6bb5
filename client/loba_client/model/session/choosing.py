"""Small menus in which nothing happens by a slip: the first item does nothing."""

from collections.abc import Callable, Iterable

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words


def choose(
    context: Context,
    title: Words,
    items: Iterable[Action],
    about: Words = "",
    basis: Callable[[], object] = lambda: None,
) -> None:
    """The items are fixed now, so that none moves under a finger."""
    listed = [Action("cancel", lambda: None, Phrase("host.nothing")), *items]
    context.open(Menu("choose", title, lambda: listed, about, basis=basis))


def confirmed(context: Context, item: Action, basis: Callable[[], object] = lambda: None) -> Action:
    """The item, made to ask first. Its `about` says what will follow."""
    sure = item._replace(name="yes", about="")
    return item._replace(
        run=lambda: choose(context, Phrase("host.sure"), [sure], item.about, basis)
    )
