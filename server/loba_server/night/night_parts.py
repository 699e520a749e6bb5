"""Make the parts that run a night, hook them in, and say which handles which request."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import trio

from loba_common.refusal import Refusal
from loba_protocol.club import MarkPaid
from loba_protocol.organizer import OrganizerRequest
from loba_protocol.tables import AnswerAsk, AskSeat, Propose, Readmit, RemoveWatcher, Resume, Vote
from loba_server import limits
from loba_server.lobby.router import Route
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.acts import Acts
from loba_server.night.door import Door
from loba_server.night.ledger import Ledger
from loba_server.night.notices import Endings
from loba_server.night.organizer import Organizer
from loba_server.night.overview import Overviews
from loba_server.night.proposals import Proposals
from loba_server.night.records import Records
from loba_server.night.watchers import Watchers
from loba_server.storage.store import Store
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.user import User


class NightParts:
    def __init__(
        self, store: Store, tables: OpenTables, whereabouts: Whereabouts, nursery: trio.Nursery
    ) -> None:
        self._tables, self._whereabouts, self._nursery = tables, whereabouts, nursery
        door = self.door = Door(store.disk)
        acts = self.acts = Acts(store.disk)
        records = self.records = Records(store, tables)
        watchers = self._watchers = Watchers(whereabouts)
        proposals = self._proposals = Proposals(tables, whereabouts)
        endings = Endings(whereabouts, nursery)
        ledger = Ledger(store, whereabouts, acts)
        overviews = Overviews(tables, whereabouts, door, acts, nursery)
        organizer = Organizer(
            tables, whereabouts, store.players, watchers, records, door, acts, overviews
        )

        tables.on_change += [self._changed]
        tables.on_finish += [endings.finished]
        tables.on_close += [endings.closed, proposals.forget]
        whereabouts.on_arrive += [endings.arrived]
        store.with_result += [ledger.rows_for]
        store.on_result += [ledger.add]
        records.with_rename += [ledger.rows_for_rename]
        records.on_rename += [ledger.rename]

        at_table: dict[type, Callable[[Table, User, Any], None]] = {
            AskSeat: watchers.ask,
            AnswerAsk: watchers.answer,
            RemoveWatcher: watchers.remove,
            Readmit: watchers.readmit,
            Propose: proposals.propose,
            Vote: proposals.vote,
            Resume: proposals.resume,
        }
        self.routes: dict[Any, Route] = {
            **{kind: Route(partial(self._at_table, each)) for kind, each in at_table.items()},
            MarkPaid: Route(ledger.mark_paid),
            OrganizerRequest: Route(organizer.act, limits.HEAVY_REQUEST_COST),
        }

    def _at_table(
        self, handler: Callable[[Table, User, Any], None], user: User, request: object
    ) -> None:
        if (table := self._whereabouts.table_of.get(user)) is None:
            raise Refusal("not_at_a_table")
        with self._tables.guarding(table, refusing=True):
            handler(table, user, request)
            self._review(table)

    def _changed(self, table: Table) -> None:
        if table.asks or table.proposal or table.record.kept:
            self._nursery.start_soon(self._review_soon, table)  # the table is in mid-change

    async def _review_soon(self, table: Table) -> None:
        with self._tables.guarding(table), suppress(Refusal):
            self._review(table)

    def _review(self, table: Table) -> None:
        for review in (self._proposals.review, self._watchers.review):
            if not table.closed:
                review(table)
