"""Forget those who have gone with nothing to their name, so that passers-by do not pile up."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection

from loba_common.refusal import Refusal
from loba_server import limits
from loba_server.alarm import Alarm
from loba_server.people.directory import People
from loba_server.people.person import Person
from loba_server.storage.database import Database
from loba_server.tournaments.store import stored_tournaments

_EVERY_NEWCOMERS = 500
_NAMED_SOMEWHERE = """SELECT person FROM finishers UNION SELECT person FROM standings
UNION SELECT payer FROM debts UNION SELECT payee FROM debts
UNION SELECT person FROM penalties UNION SELECT owner FROM rule_sets
UNION SELECT atom FROM tables, json_tree(CASE WHEN json_valid(setup) THEN setup END)
WHERE set_aside AND key IN ('person', 'lent_by')"""


class Forgetting:
    """It looks at the start, and after every few hundred newcomers."""

    def __init__(self, db: Database, people: People, in_use: Callable[[], set[int]]) -> None:
        """`in_use` gives those whom the server holds in memory just now."""
        self._db, self._people, self._in_use = db, people, in_use
        self._alarm = Alarm()
        self._look_at = math.inf  # so many people

    def follow_arrival(self) -> None:
        if len(self._people.by_id) >= self._look_at:
            self._alarm.set(0)

    async def run(self) -> None:
        while True:
            self._look_at = math.inf
            with suppress(Refusal):
                gone = await self._with_nothing(list(self._people.by_id.values()))
                long_ago = (time.time() - limits.PASSER_BY_SECONDS) * 1000
                for newer, person in enumerate(sorted(gone, key=lambda each: -each.seen)):
                    if newer >= limits.PASSERS_BY or person.seen < long_ago:
                        self._people.forget(person)
            self._look_at = len(self._people.by_id) + _EVERY_NEWCOMERS
            await self._alarm.wait()

    async def forget_now(self, people: list[Person]) -> None:
        """Those of them who have gone with nothing, as somebody else wants the name."""
        for person in await self._with_nothing([each for each in people if not each.claims]):
            self._people.forget(person)

    async def _with_nothing(self, people: list[Person]) -> list[Person]:
        idle = {p: p.seen for p in people if not (p.has_played or p.pin or p.organizer)}
        if not (idle and {person.id for person in idle} - (in_use := self._in_use())):
            return []
        kept = in_use | await self._db.read(_with_something) | self._in_use()
        known = self._people.by_id
        return [
            p for p, seen in idle.items() if p.id not in kept and p.id in known and p.seen == seen
        ]


def _with_something(db: Connection) -> set[int]:
    entrants = {each.person for stored in stored_tournaments(db) for each in stored.entrants}
    return entrants | {person for (person,) in db.execute(_NAMED_SOMEWHERE)}
