"""Put a tournament's parts together, and have each hear what it must."""

import trio

from loba_server.config import Presets
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.current_tournament import CurrentTournament
from loba_server.night.director import Director
from loba_server.night.night_parts import NightParts
from loba_server.night.tournament import renaming_the_finished
from loba_server.night.tournament_news import TournamentNews
from loba_server.night.tournament_requests import TournamentRequests
from loba_server.night.tournament_tables import TournamentTables
from loba_server.storage.store import Store
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table


class TournamentParts:
    """The tables must be restored before the nursery first runs."""

    def __init__(
        self,
        presets: Presets,
        store: Store,
        tables: OpenTables,
        whereabouts: Whereabouts,
        night: NightParts,
        nursery: trio.Nursery,
    ) -> None:
        current = CurrentTournament(store.disk)
        its_tables = TournamentTables(current, tables, whereabouts, night.door)
        news = TournamentNews(current, whereabouts)
        director = Director(current, its_tables, news.tell)
        self.answer = TournamentRequests(presets, current, director, whereabouts, night.acts).answer

        def table_changed(table: Table, _why: object = None) -> None:
            if not table.record.host:
                director.wake()

        store.with_result.append(its_tables.result_rows)
        store.on_result.append(its_tables.result_stored)
        tables.on_finish.append(table_changed)
        tables.on_change.append(table_changed)
        tables.on_close.append(table_changed)
        whereabouts.on_arrive += [news.greet, director.wake]
        night.records.in_archive.append(renaming_the_finished)
        night.records.with_rename.append(current.rows_for_rename)
        night.records.on_rename += [current.rename, director.rearm]
        nursery.start_soon(director.run)
