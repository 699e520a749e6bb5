"""Requests to find, open, enter and leave tables, and who may make them."""

import logging

from loba_common.refusal import Refusal
from loba_protocol.lobby import Create, Join, Leave, ListTables, Watch
from loba_server import limits
from loba_server.config import Presets
from loba_server.lobby.lobby import Lobby
from loba_server.people.user import User
from loba_server.routes import Route, Routes
from loba_server.tables import seating
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.watchers import sit_down

log = logging.getLogger(__name__)


class LobbyRequests:
    def __init__(self, presets: Presets, lobby: Lobby, tables: OpenTables) -> None:
        self._presets, self._lobby, self._tables = presets, lobby, tables
        self.routes: Routes = {
            ListTables: Route(self._list_tables, for_screens=True),
            Create: Route(self._create),
            Join: Route(self._join),
            Watch: Route(self._watch, for_screens=True),
            Leave: Route(self._leave, for_screens=True),
        }

    def _list_tables(self, user: User, request: ListTables) -> None:
        user.send(self._lobby.listing(user, follow=request.follow))

    def _create(self, user: User, request: Create) -> None:
        _check_in_lobby(user)
        table = self._tables.open(seating.opened(request, self._presets, user.id), user)
        log.info("%s opens table %d (%s)", user.name, table.number, table.setup.preset)

    def _join(self, user: User, request: Join) -> None:
        table = self._table_to_enter(user, request.table)
        if table.game is None:
            seating.check_terms(table.setup, request.terms)
        sit_down(table, user)

    def _watch(self, user: User, request: Watch) -> None:
        table = self._table_to_enter(user, request.table)
        if len(table.watchers) >= limits.WATCHERS and not user.screen:
            raise Refusal("too_many_watchers", most=limits.WATCHERS)
        table.attendance.admit(user)

    def _leave(self, user: User, _: Leave) -> None:
        if user.table is None and user.sent_away:  # it crossed with the closing of its table
            user.sent_away = False
            return
        table = self._tables.at(user)
        with self._tables.guarding(table):
            if user.id in table.seat_of and not table.setup.kept:
                self._tables.unseat(table, table.seat_of[user.id], "left")
            else:
                table.attendance.dismiss(user, "left")

    def _table_to_enter(self, user: User, number: int) -> Table:
        _check_in_lobby(user)
        table = self._tables.find(number)
        if seating.is_barred(table.setup, user):
            raise Refusal("removed_from_table")
        return table


def _check_in_lobby(user: User) -> None:
    if user.table is not None:
        raise Refusal("at_a_table")
