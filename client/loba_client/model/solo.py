"""Sit straight down against bots, or go on with the saved game."""

from typing import NamedTuple

from loba_client.model.actions import Action
from loba_client.model.context import Context
from loba_client.model.dialogs import Menu
from loba_client.model.narration import Entry
from loba_client.model.table_form import TableForm
from loba_client.texts import Phrase
from loba_common.advice import Level
from loba_protocol.requests import AddBot, Leave, Ping, Start

SOLO_BOTS = 2


class SoloWishes(NamedTuple):
    preset: str | None = None
    bots: int | None = None
    level: Level | None = None
    hands: int | None = None


def play_solo(context: Context, wishes: SoloWishes) -> None:
    """Refuses wishes that this server cannot grant."""
    session, outbox = context.session, context.session.outbox
    assert session.welcome
    form = TableForm(session.welcome)
    form.set("preset", wishes.preset or form.preset)
    if wishes.hands is not None:
        form.set("max_hands", wishes.hands)

    def fill_and_start() -> None:
        for _ in range(wishes.bots or SOLO_BOTS):
            outbox.send(AddBot(wishes.level))
        outbox.send(Start(), lambda: setattr(context, "sitting_down", False))

    def sit_down() -> None:
        if session.table:
            outbox.send(Leave())
        outbox.send(form.request(), fill_and_start)
        context.sitting_down = True

    def saw_the_saved_table() -> None:
        if not (session.table and session.table.status == "playing"):
            sit_down()
            return
        session.note(Entry(Phrase("news.resumed")))
        if wishes != SoloWishes():
            items = [
                Action("resume", lambda: None, Phrase("ask.resume")),
                Action("anew", sit_down, Phrase("ask.start_anew")),
            ]
            title, about = Phrase("ask.title"), Phrase("ask.saved")
            context.open(Menu("saved", title, lambda: items, about, numbered=True, required=True))

    if session.welcome.table is None:
        sit_down()
    else:
        outbox.send(Ping(), saw_the_saved_table)
