"""Which evening a game belongs to, on a clock that may be wrong."""

from collections import defaultdict
from datetime import date
from sqlite3 import Connection

from loba_common.nights import night_of

GAP_SECONDS = 8 * 3600
# The last few stay open to their own hours, since a wrong date may have started those after them.
_OPEN = 3


class Evenings:
    def __init__(self, db: Connection) -> None:
        self._endings: dict[int, list[int]] = defaultdict(list)
        recent = """SELECT evening, ended FROM results
        WHERE evening > (SELECT max(evening) FROM results) - ?"""
        for evening, ended in db.execute(recent, (_OPEN,)):
            self.add(evening, ended)

    def at(self, now: int) -> int:
        """The evening of a game that ended now: a new one, unless a game ended within hours."""
        for evening in sorted(self._endings, reverse=True):
            if any(abs(now - ended) < GAP_SECONDS for ended in reversed(self._endings[evening])):
                return evening
        return max(self._endings, default=0) + 1

    def add(self, evening: int, ended: int) -> None:
        self._endings[evening].append(ended)
        self._endings.pop(evening - _OPEN, None)


def dates_of_evenings(db: Connection) -> dict[int, date]:
    """In order. One whose games were all made void may still have debts."""
    query = """SELECT evening, min(ended) FROM
    (SELECT evening, ended FROM results UNION ALL SELECT evening, since FROM debts WHERE since)
    GROUP BY evening ORDER BY evening"""
    return {evening: night_of(first) for evening, first in db.execute(query)}
