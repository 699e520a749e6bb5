"""Requests to find, open, enter and leave tables, and who may make them."""

import logging

from loba_common.refusal import Refusal
from loba_protocol.lobby import Create, Join, Leave, ListTables, Watch
from loba_server import limits
from loba_server.config import Presets
from loba_server.lobby.lobby import Lobby
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.tables import seating
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.user import User

log = logging.getLogger(__name__)


class LobbyRequests:
    def __init__(
        self, presets: Presets, lobby: Lobby, tables: OpenTables, whereabouts: Whereabouts
    ) -> None:
        self._presets = presets
        self._lobby = lobby
        self._tables = tables
        self._whereabouts = whereabouts

    def list_tables(self, user: User, request: ListTables) -> None:
        user.send(self._lobby.listing(user, follow=request.follow))

    def create(self, user: User, request: Create) -> None:
        self._check_in_lobby(user)
        record = seating.opened(request, self._presets, user.player, user.name)
        table = self._whereabouts.open_table(record, user)
        log.info("%s opens table %d (%s)", user.name, table.number, record.preset)

    def join(self, user: User, request: Join) -> None:
        table = self._table_to_enter(user, request.table)
        table.rearrange(seating.with_player(table.record, user.player, user.name), quietly=True)
        self._whereabouts.enter(user, table)

    def watch(self, user: User, request: Watch) -> None:
        table = self._table_to_enter(user, request.table)
        if len(table.watchers) >= limits.WATCHERS and not user.screen:
            raise Refusal("too_many_watchers", most=limits.WATCHERS)
        self._whereabouts.enter(user, table)

    def leave(self, user: User, _: Leave) -> None:
        if table := self._whereabouts.table_of.get(user):
            with self._tables.guarding(table):
                if user.player in table.seat_of and not table.record.kept:
                    self._whereabouts.unseat(table, table.seat_of[user.player], "left")
                else:
                    self._whereabouts.dismiss(user, table, "left")
        elif user.sent_away:  # it crossed with the closing of its table, and has got its wish
            user.sent_away = False
        else:
            raise Refusal("not_at_a_table")

    def _table_to_enter(self, user: User, number: int) -> Table:
        self._check_in_lobby(user)
        table = self._tables.find(number)
        seating.check_not_barred(table.record, user)
        return table

    def _check_in_lobby(self, user: User) -> None:
        if user in self._whereabouts.table_of:
            raise Refusal("at_a_table")
