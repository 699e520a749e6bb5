"""Forget those who have gone with nothing to their name, so that passers-by do not pile up."""

import time
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection

from loba_common.refusal import Refusal
from loba_server import limits
from loba_server.alarm import Alarm
from loba_server.people.directory import People
from loba_server.storage.database import Database
from loba_server.tournaments.store import stored_tournaments

_EVERY_NEWCOMERS = 500
_NAMED_SOMEWHERE = """SELECT person FROM finishers UNION SELECT person FROM standings
UNION SELECT payer FROM debts UNION SELECT payee FROM debts
UNION SELECT person FROM penalties UNION SELECT owner FROM rule_sets
UNION SELECT atom FROM tables, json_tree(CASE WHEN json_valid(setup) THEN setup END)
WHERE set_aside AND key = 'person'"""


class Forgetting:
    """It looks at the start, and after every few hundred newcomers."""

    def __init__(self, db: Database, people: People, in_use: Callable[[], set[int]]) -> None:
        """`in_use` gives those whom the server holds in memory just now."""
        self._db, self._people, self._in_use = db, people, in_use
        self._alarm = Alarm()
        self._look_at = 0  # so many people

    def follow_arrival(self) -> None:
        if len(self._people.by_id) >= self._look_at:
            self._alarm.set(0)

    async def run(self) -> None:
        while True:
            self._look_at = len(self._people.by_id) + _EVERY_NEWCOMERS
            with suppress(Refusal):
                await self._forget()
            await self._alarm.wait()

    async def _forget(self) -> None:
        people, in_use = self._people.by_id, self._in_use()
        idle = {each: each.seen for each in people.values() if each.id not in in_use}
        kept = await self._db.read(_with_something) | self._in_use() if idle else set()
        gone = [
            p for p, seen in idle.items() if p.id not in kept and p.id in people and p.seen == seen
        ]
        long_ago = (time.time() - limits.PASSER_BY_SECONDS) * 1000
        for newer, person in enumerate(sorted(gone, key=lambda each: -each.seen)):
            if newer >= limits.PASSERS_BY or person.seen < long_ago:
                self._people.forget(person)


def _with_something(db: Connection) -> set[int]:
    entrants = {each.person for stored in stored_tournaments(db) for each in stored.entrants}
    return entrants | {person for (person,) in db.execute(_NAMED_SOMEWHERE)}
