"""The menu of bots that a host can seat."""

from loba_client.model.actions import Action
from loba_client.model.dialogs import Menu
from loba_client.model.session.context import Context
from loba_client.texts import Phrase, Words
from loba_common.advice import LEVELS, Level
from loba_common.rules import MAX_SEATS
from loba_protocol.cast import next_bot
from loba_protocol.tables import AddBot


def bots_menu(context: Context) -> Menu:
    session = context.session

    def item(level: Level) -> Action:
        label: Words = Phrase(f"level.{level}")
        if len(session.names) < MAX_SEATS:
            name = next_bot(level, tuple(session.names))
            label = Phrase("cast.new", level=label, name=name)
            for known in (row for row in session.standings.all_time if row.name == name):
                label = Phrase("cast.record", bot=label, wins=known.wins, n=known.games)
        return Action(level, context.sender(AddBot(level)), label, about=Phrase(f"bots.{level}"))

    items = list(map(item, LEVELS))
    return Menu("bots", Phrase("bots.title"), lambda: items, proposed=1, numbered=True)
