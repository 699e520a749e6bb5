"""Put a tournament's parts together, and have each hear what it must."""

from collections.abc import Callable

import trio

from loba_protocol.requests import Say
from loba_server.config import Presets
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.current_tournament import CurrentTournament
from loba_server.night.director import Director
from loba_server.night.tournament_news import TournamentNews
from loba_server.night.tournament_requests import TournamentRequests
from loba_server.night.tournament_tables import TournamentTables
from loba_server.storage.store import Store
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.user import User


class TournamentParts:
    """The tables must be restored before the nursery first runs."""

    def __init__(
        self,
        presets: Presets,
        store: Store,
        tables: OpenTables,
        whereabouts: Whereabouts,
        nursery: trio.Nursery,
    ) -> None:
        current = CurrentTournament(store.disk)
        its_tables = TournamentTables(current, tables, whereabouts)
        news = self._news = TournamentNews(current, whereabouts)
        director = Director(current, its_tables, news.tell)
        self.answer = TournamentRequests(presets, current, director, whereabouts).answer

        def table_changed(table: Table, _why: object = None) -> None:
            if not table.record.host:
                director.wake()

        store.with_result.append(its_tables.result_rows)
        tables.on_finish += [its_tables.finished, table_changed]
        tables.on_change.append(table_changed)
        tables.on_close.append(table_changed)
        whereabouts.on_arrive += [news.greet, director.wake]
        nursery.start_soon(director.run)

    def before_chat(self, say: Callable[[User, Say], None]) -> Callable[[User, Say], None]:
        """An old client's commands come as lines of chat."""

        def hear(user: User, said: Say) -> None:
            if not self._news.chat.heard(user, said, self.answer):
                say(user, said)

        return hear
