"""Tell people what has happened to them, or to a game that they are no longer watching."""

from collections.abc import Iterable

import trio

from loba_common.refusal import Detail
from loba_protocol.basics import Notice
from loba_protocol.tables import WhyLeft
from loba_server import limits
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.storage.results import Outcome, outcome_of
from loba_server.storage.table_record import TableRecord
from loba_server.tables.table import Table
from loba_server.tables.user import User


def tell(users: Iterable[User], kind: str, **data: Detail) -> None:
    for user in users:
        user.send(Notice(kind, data))


class Endings:
    """Whoever played in a game hears how it ended: at once, or when they next connect."""

    def __init__(self, whereabouts: Whereabouts, nursery: trio.Nursery) -> None:
        self._whereabouts = whereabouts
        self._nursery = nursery
        self._untold: dict[str, Notice] = {}  # by player, oldest first

    def finished(self, table: Table) -> None:
        assert table.game
        # A little later, when it is plain who has stayed at the table to see it.
        outcome = outcome_of(table.record, table.game)
        self._nursery.start_soon(self._tell_result, table, table.record, outcome)

    def closed(self, table: Table, why: WhyLeft) -> None:
        if table.playing and table.record.rules.stake and why == "closed":
            for chair in table.record.chairs:
                if chair.player:
                    notice = Notice("stakes_back", {"table": table.number})
                    self._deliver(chair.player, chair.name, notice)

    def arrived(self, user: User) -> None:
        if notice := self._untold.pop(user.player, None):
            tell([user], notice.kind, **notice.data)

    async def _tell_result(self, table: Table, record: TableRecord, outcome: Outcome) -> None:
        winners = tuple(each.name for each in outcome.players if each.won)
        for chair, finisher in zip(record.chairs, outcome.players, strict=True):
            user = table.users.get(chair.player or "")
            if chair.player and not (chair.removed or user):
                data: dict[str, Detail] = {"table": table.number, "names": winners}
                data |= {"chips": f"{finisher.chips:+}"} if outcome.pot else {}
                kind = "result_chips" if outcome.pot else "result"
                self._deliver(chair.player, chair.name, Notice(kind, data))

    def _deliver(self, player: str, name: str, notice: Notice) -> None:
        if user := self._whereabouts.online.get(name):
            tell([user], notice.kind, **notice.data)
            return
        self._untold[player] = notice
        if len(self._untold) > limits.CONNECTIONS:
            del self._untold[next(iter(self._untold))]
