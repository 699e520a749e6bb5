"""Whoever played in a game hears how it ended: at once, or when they next connect."""

from loba_common.refusal import Detail
from loba_protocol.basics import Notice
from loba_server import limits
from loba_server.club.results import FinishedGame
from loba_server.people.user import Online, User
from loba_server.tables.changes import EndedGame


class ResultNotices:
    def __init__(self, online: Online) -> None:
        self._online = online
        self._untold: dict[int, Notice] = {}  # by person, oldest first

    def tell_result(self, table: int, finished: FinishedGame) -> None:
        """To all but those who are at the table to see it."""
        winners, pot = tuple(p.name for p in finished.players if p.won), finished.outcome.pot
        for player in finished.players:
            user = self._online.people.get(player.person or 0)
            if player.person and not player.bot and not (user and user.table == table):
                data: dict[str, Detail] = {"table": table, "names": winners}
                data |= {"chips": f"{player.chips:+}"} if pot else {}
                self._deliver(player.person, Notice("result_chips" if pot else "result", data))

    def tell_dropped(self, ended: EndedGame) -> None:
        for chair in ended.setup.chairs:
            if chair.person and ended.game.rules.stake:
                self._deliver(chair.person, Notice("stakes_back", {"table": ended.table}))

    def greet(self, user: User) -> None:
        if notice := self._untold.pop(user.id, None):
            user.send(notice)

    def merge(self, old: int, into: int) -> None:
        if notice := self._untold.pop(old, None):
            self._deliver(into, notice)

    def _deliver(self, person: int, notice: Notice) -> None:
        if user := self._online.people.get(person):
            user.send(notice)
            return
        self._untold[person] = notice
        if len(self._untold) > limits.CONNECTIONS:
            del self._untold[next(iter(self._untold))]
