"""Before a game: the way in, the lobby and the waiting room."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from loba_client.controls.dialogs import Leaving, Managing, Preferences, bot_menu
from loba_client.controls.mode import Action, Mode, action
from loba_client.controls.new_table import NewTable
from loba_client.controls.pages import Page
from loba_client.powers import powers
from loba_client.texts import Phrase, Words
from loba_client.wording import is_open
from loba_common.rules import MIN_SEATS
from loba_protocol import requests as rq
from loba_protocol.messages import TableInfo, TableRow

if TYPE_CHECKING:
    from loba_client.controls.ui import Ui

_LOG_STEP = 3


class Entrance(Mode):
    def actions(self) -> Iterator[Action]:
        yield action("q", self.ui.quit, "quit")


class Room(Mode):
    """Anywhere on a server: the keys that always work."""

    def actions(self) -> Iterator[Action]:
        ui, table = self.ui, self.session.table
        if not ui.evening.tutor:
            yield action("t", ui.talk, "talk")
        if table and any(powers(table, self.session.view)):
            yield action("m", lambda: ui.open(Managing(ui, table)), "manage")
        yield action("p", lambda: ui.open(Preferences(ui)), "prefs")
        yield action("?", lambda: ui.open(Page(ui, "help")), "help")
        yield action("q", lambda: ui.open(Leaving(ui)), "leave" if table else "quit")
        yield Action("l", lambda: ui.open(Page(ui, "log")))
        for key, step in (("pageup", 1), ("wheel-up", 1), ("pagedown", -1), ("wheel-down", -1)):
            yield Action(key, partial(ui.scroll_log, step * _LOG_STEP))

    def standings_action(self) -> Action:
        return action("s", lambda: self.ui.open(Page(self.ui, "standings")), "standings")


class Lobby(Room):
    def __init__(self, ui: "Ui") -> None:
        super().__init__(ui)
        self._pointed: int | None = None  # a table, not a row: rows move under the cursor

    @property
    def rows(self) -> list[TableRow]:
        return sorted(
            self.session.listing.tables.values(), key=lambda row: (not is_open(row), row.table)
        )

    @property
    def pointed(self) -> TableRow | None:
        return self.session.listing.tables.get(self._pointed or -1) or next(iter(self.rows), None)

    def status(self) -> list[Words]:
        if (row := self.pointed) is None:
            return [Phrase("lobby.empty")]
        return [Phrase("lobby.join" if self._may_sit(row) else "lobby.watch", n=row.table)]

    def actions(self) -> Iterator[Action]:
        row = self.pointed
        if row is None:
            yield action("enter", self._new_table, "new")
        else:
            yield action(
                "enter", partial(self._enter, row), "join" if self._may_sit(row) else "watch"
            )
        yield action("n", self._new_table, "new", row)
        if row:
            yield action("w", self.ui.sender(rq.Watch(row.table)), "watch", self._may_sit(row))
            yield Action("up", partial(self._step, row, -1))
            yield action(
                "down", partial(self._step, row, 1), "down", len(self.session.listing.tables) > 1
            )
        for each in self.session.listing.tables.values():
            yield Action(f"table:{each.table}", partial(self._enter, each))
        yield self.standings_action()
        yield action("g", self.ui.sender(rq.ListGames()), "games")
        yield from super().actions()

    def _may_sit(self, row: TableRow) -> bool:
        welcome = self.session.welcome
        left_it = welcome is not None and welcome.name in row.players and row.status == "playing"
        return is_open(row) or left_it

    def _enter(self, row: TableRow) -> None:
        self.session.outbox.send(rq.Join(row.table) if self._may_sit(row) else rq.Watch(row.table))

    def _step(self, row: TableRow, step: int) -> None:
        rows = self.rows
        self._pointed = rows[(rows.index(row) + step) % len(rows)].table

    def _new_table(self) -> None:
        assert self.session.welcome
        self.ui.open(NewTable(self.ui, self.session.welcome))


class AtTable(Room):
    @property
    def table(self) -> TableInfo:
        assert self.session.table
        return self.session.table


class Waiting(AtTable):
    def status(self) -> list[Words]:
        table = self.table
        if not self.session.is_host:
            return [Phrase("waiting.guest", name=table.players[table.host].name)]
        return [Phrase("waiting.ready" if len(table.players) >= MIN_SEATS else "waiting.alone")]

    def actions(self) -> Iterator[Action]:
        ui, seated = self.ui, len(self.table.players)
        hosting = self.session.is_host
        yield action("enter", ui.sender(rq.Start()), "start", hosting and seated >= MIN_SEATS)
        if hosting and seated < self.table.seats:
            yield action("b", lambda: ui.open(bot_menu(ui)), "bot")
        yield from super().actions()
