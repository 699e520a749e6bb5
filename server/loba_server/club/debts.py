"""Who owes whom. Each game adds its own payments, and changes none that is there.

A debt is all that two people's unpaid games of one evening come to, so no third person's game can
move it.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from loba_common.debts import gains, settle
from loba_common.refusal import Refusal
from loba_protocol.club import Debt, MarkPaid, UndoPaid
from loba_server import limits
from loba_server.club.results import FinishedGame
from loba_server.people.directory import People
from loba_server.people.mail import Mail
from loba_server.people.user import User, notify
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database

_WITH_NAMES = """SELECT payers.name, payees.name, chips, evening, since, game, paid FROM debts
JOIN people payers ON payers.id = payer JOIN people payees ON payees.id = payee"""
_OF_A_PAIR = "evening = ?1 AND paid = ?2 AND payer IN (?3, ?4) AND payee IN (?3, ?4)"


class _Pair(NamedTuple):
    evening: int
    paid: int  # when, or 0
    low: int  # the two people's ids
    high: int


class Debts:
    def __init__(
        self,
        db: Database,
        people: People,
        mail: Mail,
        log_act: Callable[[User, str, str, str], None],
    ) -> None:
        self.routes: Routes = {MarkPaid: Route(self._mark_paid), UndoPaid: Route(self._undo)}
        self._db, self._people, self._mail, self._log_act = db, people, mail, log_act
        self._owed: dict[_Pair, int] = defaultdict(int)  # by `low` to `high`
        query = "SELECT evening, paid, payer, payee, chips FROM debts WHERE NOT paid OR paid > ?"
        for row in db.at_rest.execute(query, (_undo_from(),)):
            self._count(*row)

    def follow(self, old: FinishedGame | None, new: FinishedGame | None) -> None:
        """A changed result adds the difference, so that what was paid already is owed back."""
        before, after = _payments(old), _payments(new)
        for payer, payee in after | before:
            if (finished := new or old) and (chips := after[payer, payee] - before[payer, payee]):
                payment = (payer, payee, chips) if chips > 0 else (payee, payer, -chips)
                self._count(finished.evening, 0, *payment)
                row = finished.evening, *payment, finished.ended, finished.game
                self._db.write("INSERT INTO debts VALUES (?, ?, ?, ?, ?, 0, ?)", *row)

    def merge(self, old: int, into: int) -> None:
        for pair in [each for each in self._owed if old in each[2:]]:
            low, high = (into if each == old else each for each in pair[2:])
            self._count(pair.evening, pair.paid, low, high, self._owed.pop(pair))
        self._db.write("UPDATE debts SET payer = ? WHERE payer = ?", into, old)
        self._db.write("UPDATE debts SET payee = ? WHERE payee = ?", into, old)
        self._db.write("DELETE FROM debts WHERE payer = payee")

    def _mark_paid(self, user: User, request: MarkPaid) -> None:
        pair, chips = self._find(user, request, paid=0)
        if chips != request.chips:
            raise Refusal("no_such_debt")
        when = int(time.time())
        while pair._replace(paid=when) in self._owed:  # which tells two payments apart
            when += 1
        self._move(pair, when)
        self._tell(user, "paid", pair, request, chips)

    def _undo(self, user: User, request: UndoPaid) -> None:
        if request.paid <= _undo_from():
            raise Refusal("no_such_debt")
        pair, chips = self._find(user, request, request.paid)
        self._move(pair, 0)
        self._tell(user, "unpaid", pair, request, chips)

    def _find(self, user: User, request: MarkPaid | UndoPaid, paid: int) -> tuple[_Pair, int]:
        payer, payee = map(self._people.find, (request.payer, request.payee))
        if payer is None or payee is None:
            raise Refusal("no_such_debt")
        pair = _Pair(request.evening, paid, *sorted((payer.id, payee.id)))
        chips = self._owed.get(pair, 0) * (1 if payer.id == pair.low else -1)
        if chips <= 0:
            raise Refusal("no_such_debt")
        if payee.id != user.id and not user.organizer:
            raise Refusal("not_payee", name=payee.name)
        return pair, chips

    def _move(self, pair: _Pair, paid: int) -> None:
        self._owed[pair._replace(paid=paid)] += self._owed.pop(pair)
        self._db.write(f"UPDATE debts SET paid = ?5 WHERE {_OF_A_PAIR}", *pair, paid)

    def _tell(
        self, user: User, kind: str, pair: _Pair, debt: MarkPaid | UndoPaid, chips: int
    ) -> None:
        for person in pair[2:]:
            self._mail.tell(person, kind, payer=debt.payer, payee=debt.payee, n=chips)
        if user.id not in pair[2:]:
            notify([user], kind, payer=debt.payer, payee=debt.payee, n=chips)
        if user.person is not self._people.find(debt.payee):
            self._log_act(user, kind, debt.payer, f"{debt.payee}, {chips}")

    def _count(self, evening: int, paid: int, payer: int, payee: int, chips: int) -> None:
        if payer != payee:
            pair = _Pair(evening, paid, *sorted((payer, payee)))
            self._owed[pair] += chips if payer == pair.low else -chips


def _payments(finished: FinishedGame | None) -> Counter[tuple[int, int]]:
    """By payer and payee, where the result counts for both."""
    if finished is None:
        return Counter()
    people = {p.person: p for p in finished.seats if p.person and not p.bot}
    paid = [finished.outcome.rules.stake * (1 + p.reentries) for p in people.values()]
    balances = dict(zip(people, gains(paid, [p.won for p in people.values()]), strict=True))
    agreed = (each for each in settle(balances) if all(people[p].confirmed for p in each[:2]))
    return Counter({(payer, payee): chips for payer, payee, chips in agreed})


def unpaid_debts(
    db: Connection, start: int, most: int, evening: int | None = None, first: int = 0
) -> list[Debt]:
    """The latest night's come first, but before all those of the person `first`."""
    pairs = f"""SELECT evening, 0, min(payer, payee) AS low, max(payer, payee) AS high FROM debts
    WHERE NOT paid AND {"evening = ?1" if evening else "?1 IS NULL"} GROUP BY evening, low, high
    HAVING sum(iif(payer < payee, chips, -chips))
    ORDER BY ?4 IN (low, high) DESC, evening DESC, min(rowid) LIMIT ?2 OFFSET ?3"""
    found = db.execute(pairs, (evening, most, start, first)).fetchall()
    query = f"{_WITH_NAMES} WHERE {_OF_A_PAIR} ORDER BY debts.rowid"
    return [debt for pair in found for debt, _ in _by_pair(db.execute(query, pair))]


def lately_paid(db: Connection) -> list[Debt]:
    query = f"{_WITH_NAMES} WHERE paid > ? ORDER BY paid DESC, debts.rowid"
    return [debt for debt, _ in _by_pair(db.execute(query, (_undo_from(),)))]


def debts_of(db: Connection, evening: int) -> Iterator[tuple[Debt, int | None]]:
    """Each with when it was paid: 0 if it is not, and None if nobody recorded that."""
    return _by_pair(db.execute(f"{_WITH_NAMES} WHERE evening = ? ORDER BY debts.rowid", (evening,)))


def _by_pair(
    rows: Iterable[tuple[str, str, int, int, int, int | None, int | None]],
) -> Iterator[tuple[Debt, int | None]]:
    groups = defaultdict(list)
    for payer, payee, chips, evening, since, game, paid in rows:
        one, other = sorted((payer, payee))
        groups[one, other, evening, paid].append((chips if payer == one else -chips, since, game))
    for (one, other, evening, paid), parts in groups.items():
        if net := sum(chips for chips, _, _ in parts):
            payer, payee = (one, other) if net > 0 else (other, one)
            since, games = max(part[1] for part in parts), tuple({g: 0 for _, _, g in parts if g})
            yield Debt(payer, payee, abs(net), evening, since, games, paid or 0), paid


def _undo_from() -> int:
    return max(0, int(time.time()) - limits.UNDO_PAID_SECONDS)
