"""Not hearing somebody's chat. It is the player's own affair: nobody else is told."""

from collections.abc import Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.session.choosing import choose
from loba_client.model.session.context import Context
from loba_client.texts import Phrase
from loba_protocol.cast import names_a_bot

MOST_MUTED = 50


def mute_action(context: Context) -> Action:
    def ask() -> None:
        choose(context, Phrase("mute.title"), _items(context), Phrase("mute.about"))

    among_people = context.venue in ("visiting", "hosting")
    return action("mute", ask, among_people and (context.session.muted or any(_around(context))))


def _around(context: Context) -> Iterator[str]:
    """Whoever spoke last comes first."""
    session, table = context.session, context.session.table
    here = (*session.names, *table.watchers) if table else session.listing.people
    for names in ((line.name for line in reversed(session.chat)), here):
        yield from (name for name in names if name != session.name and not names_a_bot(name))


def _items(context: Context) -> Iterator[Action]:
    for name in dict.fromkeys((*_around(context), *context.session.muted)):
        label = Phrase("mute.off" if name in context.session.muted else "mute.on", name=name)
        yield Action(name, partial(_toggle, context, name), label)


def _toggle(context: Context, name: str) -> None:
    muted = [each for each in context.session.muted if each != name]
    muting = name not in context.session.muted
    muted = [*muted, name][-MOST_MUTED:] if muting else muted
    context.session.mute(muted)
    context.settings.remember(muted=tuple(muted))
    context.advice = Phrase("mute.done" if muting else "mute.undone", name=name)


def follow_rename(context: Context, name: str, to: str) -> None:
    if name in context.session.muted:
        muted = tuple(to if each == name else each for each in context.session.muted)
        context.session.mute(muted)
        context.settings.remember(muted=muted)
