"""The small menus: leaving, preferences, the host's powers, bots and past games."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, get_args

from loba_client.controls.menu import Item, Menu, numbered
from loba_client.controls.pages import Replaying
from loba_client.hand import ORDERS
from loba_client.powers import leaving, powers
from loba_client.replay import Replay
from loba_client.texts import LANGUAGES, Phrase, Words
from loba_client.wording import game_phrase
from loba_common.advice import Level
from loba_common.refusal import Refusal
from loba_protocol import requests as rq
from loba_protocol.messages import GameRecord, Games, TableInfo

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui


class Leaving(Menu):
    def __init__(self, ui: "Ui") -> None:
        session, options = ui.session, ui.evening.options
        table = session.table
        playing = table is not None and table.you is not None and table.status == "playing"
        items = [Item(Phrase("leave.stay"), lambda: None, "n")]
        if table and not options.tutorial and not session.trouble:
            label = leaving(table)
            key = "" if label.key == "leave.abandon" else "l"  # no slip may delete a game
            items.append(Item(label, ui.sender(rq.Leave()), key))
        kind = (
            "host" if options.host_game else "keep" if playing and not options.tutorial else "quit"
        )
        items.append(Item(Phrase(f"leave.{kind}"), ui.quit, "y"))
        question = Phrase("leave.host_warning" if options.host_game else "leave.question")
        super().__init__(ui, Phrase("leave.title"), items, question)


class Preferences(Menu):
    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui, Phrase("prefs.title"), question=Phrase("prefs.about"))

    @property
    def items(self) -> list[Item]:
        now, language = self.ui.settings.now, self.ui.evening.language
        languages = [code for code in LANGUAGES if self.ui.evening.can_show(code)]
        alerts = Phrase("value.on" if now.alerts else "value.off")
        return [
            self._setting("language", languages, language, LANGUAGES[language]),
            self._setting("order", list(ORDERS), now.order, Phrase(f"order.{now.order}")),
            self._setting("alerts", [True, False], now.alerts, alerts),
        ]

    def _setting(self, name: str, values: Sequence[object], now: object, shown: Words) -> Item:
        def adjust(step: int) -> None:
            value = values[(values.index(now) + step) % len(values)]
            self.ui.settings.remember(**{name: value})

        return Item(Phrase(f"prefs.{name}"), partial(adjust, 1), value=shown, adjust=adjust)


def bot_menu(ui: "Ui") -> Menu:
    items = [
        Item(Phrase(f"level.{each}"), ui.sender(rq.AddBot(each)), about=Phrase(f"bots.{each}"))
        for each in get_args(Level)
    ]
    menu = Menu(ui, Phrase("bots.title"), numbered(items))
    menu.cursor = 1
    return menu


class Managing(Menu):
    """Names seats by number, so it is closed whenever the seating changes."""

    def __init__(self, ui: "Ui", table: TableInfo) -> None:
        items = [
            Item(words, ui.sender(request)) for words, request in powers(table, ui.session.view)
        ]
        items.insert(0, Item(Phrase("host.nothing"), lambda: None))
        about = Phrase("host.about" if ui.session.is_host else "host.about_guest")
        super().__init__(ui, Phrase("host.title"), items, about)


def history_menu(ui: "Ui", games: Games) -> Menu:
    items = [Item(game_phrase(row), partial(open_replay, ui, row.game)) for row in games.games]
    if games.more:
        items.append(Item(Phrase("history.older"), ui.sender(rq.ListGames(games.games[-1].game))))
    return Menu(ui, Phrase("history.title"), items, Phrase("history.about"))


def open_replay(ui: "Ui", game: int) -> None:
    def show(record: GameRecord) -> None:
        try:
            ui.open(Replaying(ui, Replay(record)))
        except Refusal:
            ui.notice = Phrase("refusal.damaged_game")

    ui.session.fetch_game(game, show)
