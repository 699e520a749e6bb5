"""Tell people what has happened to them, or to a game that they are no longer watching."""

from collections.abc import Iterable

import trio

from loba_common.refusal import Detail
from loba_protocol.features import NIGHT
from loba_protocol.messages import Chat, WhyLeft
from loba_protocol.night import Notice
from loba_server import limits
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.storage.results import Outcome, outcome_of
from loba_server.storage.table_record import TableRecord
from loba_server.tables.table import Table
from loba_server.tables.user import User

# A client without notices gets these as chat, under a name that nobody can take.
_SPEAKER = "server"
_AS_CHAT = {
    "announcement": "The organizer says: {text}",
    "result": "The game at table {table} is over. Won by: {names}.",
    "result_chips": "The game at table {table} is over. Won by: {names}. Your chips: {chips}.",
    "stakes_back": "The game at table {table} does not count, and the stakes go back.",
    "table_closed": "The organizer closed table {table}.",
    "outgrown": "Your Loba is too old to follow that game. Update it, or use a browser.",
    "muted": "The organizer has muted you.",
    "unmuted": "You may talk again.",
    "readmitted": "You may come back to table {table}.",
    "renamed": "The organizer has changed your name to {name}.",
}


def tell(users: Iterable[User], kind: str, **data: Detail) -> None:
    for user in users:
        if NIGHT in user.features:
            user.send(Notice(kind, data))
        elif kind in _AS_CHAT:
            words = {k: ", ".join(v) if isinstance(v, tuple) else v for k, v in data.items()}
            user.send(Chat(_SPEAKER, _AS_CHAT[kind].format_map(words)))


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
            saw_it = user and (NIGHT in user.features or not outcome.stopped)
            if chair.player and not (chair.removed or saw_it):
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
