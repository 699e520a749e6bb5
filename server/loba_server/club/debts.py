"""Keep each evening's debts as few as its games allow, until they are marked paid."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from loba_common.debts import gains, settle
from loba_common.refusal import Refusal
from loba_protocol.club import Debt, MarkPaid
from loba_server.club.results import FinishedGame
from loba_server.people.directory import People
from loba_server.people.user import Online, User, notify
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database

_WITH_NAMES = """SELECT payers.name, payees.name, chips, evening, since, paid FROM debts
JOIN people payers ON payers.id = payer JOIN people payees ON payees.id = payee"""


class _Owed(NamedTuple):
    evening: int
    payer: int
    payee: int
    chips: int
    since: int


class Debts:
    """They are settled anew only when a game ends, so that paying one changes no other."""

    def __init__(
        self,
        db: Database,
        people: People,
        online: Online,
        log_act: Callable[[User, str, str, str], None],
    ) -> None:
        self.routes: Routes = {MarkPaid: Route(self._mark_paid)}
        self._db, self._people, self._online, self._log_act = db, people, online, log_act
        query = "SELECT evening, payer, payee, chips, since FROM debts WHERE NOT paid"
        self._unpaid = list(map(_Owed._make, db.at_rest.execute(query)))

    def add(self, finished: FinishedGame) -> None:
        if finished.outcome.pot:
            people = [each for each in finished.players if not each.bot]
            reentries, won = [p.reentries for p in people], [p.won for p in people]
            balances = self._balances(finished.evening)
            for each, chips in zip(
                people, gains(finished.outcome.rules.stake, reentries, won), strict=True
            ):
                balances[each.person or 0] += chips
            self._settle(finished.evening, balances, finished.ended)

    def merge(self, old: int, into: int) -> None:
        theirs = {d.evening: d.since for d in self._unpaid if old in (d.payer, d.payee)}
        for evening, since in theirs.items():
            balances = self._balances(evening)
            balances[into] += balances.pop(old)
            self._settle(evening, balances, since)
        self._db.write("UPDATE debts SET payer = ? WHERE payer = ?", into, old)
        self._db.write("UPDATE debts SET payee = ? WHERE payee = ?", into, old)

    def _mark_paid(self, user: User, request: MarkPaid) -> None:
        name_of, wanted = self._people.name_of, (request.payer, request.payee, request.chips)
        that_evening = (each for each in self._unpaid if each.evening == request.evening)
        debt = next(
            (d for d in that_evening if (name_of(d.payer), name_of(d.payee), d.chips) == wanted),
            None,
        )
        if debt is None:
            raise Refusal("no_such_debt")
        if debt.payee != user.id and not user.organizer:
            raise Refusal("not_payee", name=request.payee)
        self._unpaid.remove(debt)
        which = "evening = ? AND payer = ? AND payee = ? AND NOT paid"
        self._db.write(f"UPDATE debts SET paid = ? WHERE {which}", int(time.time()), *debt[:3])
        if debt.payee != user.id:
            self._log_act(user, "paid", request.payer, f"{request.payee}, {debt.chips}")
        told = {user, *self._online.those_of(debt.payer, debt.payee)}
        notify(told, "paid", payer=request.payer, payee=request.payee, n=debt.chips)

    def _balances(self, evening: int) -> Counter[int]:
        balances = Counter[int]()
        for debt in self._unpaid:
            if debt.evening == evening:
                balances[debt.payer] -= debt.chips
                balances[debt.payee] += debt.chips
        return balances

    def _settle(self, evening: int, balances: Counter[int], since: int) -> None:
        debts = [
            _Owed(evening, *payment, since) for payment in settle(dict(sorted(balances.items())))
        ]
        self._unpaid = [each for each in self._unpaid if each.evening != evening] + debts
        self._db.write("DELETE FROM debts WHERE evening = ? AND NOT paid", evening)
        for debt in debts:
            self._db.write("INSERT INTO debts VALUES (?, ?, ?, ?, ?, 0)", *debt)


def unpaid_debts(db: Connection) -> Iterator[Debt]:
    rows = db.execute(f"{_WITH_NAMES} WHERE NOT paid ORDER BY evening DESC, debts.rowid")
    return (Debt(*row[:-1]) for row in rows)


def debts_of(db: Connection, evening: int) -> Iterator[tuple[Debt, int | None]]:
    """Each with when it was paid: 0 if it is not, and None if nobody recorded that."""
    rows = db.execute(f"{_WITH_NAMES} WHERE evening = ? ORDER BY debts.rowid", (evening,))
    return ((Debt(*row[:-1]), row[-1]) for row in rows)
