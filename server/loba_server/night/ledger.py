"""Keep each evening's debts as few as its games allow, until they are marked paid."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from loba_common.refusal import Refusal
from loba_protocol.club import Debt, MarkPaid
from loba_protocol.text import likeness
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.acts import Acts
from loba_server.night.notices import tell
from loba_server.storage import debts
from loba_server.storage.journal import Statement
from loba_server.storage.results import FinishedGame
from loba_server.storage.store import Store
from loba_server.storage.table_record import TableRecord
from loba_server.tables.user import User


class Ledger:
    """It settles anew only when a game ends, so that paying one debt changes no other."""

    def __init__(self, store: Store, whereabouts: Whereabouts, acts: Acts) -> None:
        self._disk = store.disk
        self._online = whereabouts.online
        self._acts = acts
        self._unpaid: dict[int, tuple[Debt, ...]] = {}  # by evening
        for debt in debts.unpaid(store.disk.db):
            self._unpaid[debt.evening] = (*self._unpaid.get(debt.evening, ()), debt)
        # An evening may have begun under the first release, which stored no debts.
        tonight = store.tonight()
        if begun := debts.unrecorded(store.disk.db, tonight):
            with suppress(Refusal):
                self._disk.write(*debts.replacing(tonight, begun))
                self._unpaid[tonight] = begun

    def rows_for(self, finished: FinishedGame, _: TableRecord) -> Iterable[Statement]:
        if not finished.outcome.pot:
            return ()
        return debts.replacing(finished.evening, self._after(finished))

    def add(self, finished: FinishedGame) -> None:
        if finished.outcome.pot:
            self._unpaid[finished.evening] = self._after(finished)

    def mark_paid(self, user: User, request: MarkPaid) -> None:
        unpaid = self._unpaid.get(request.evening, ())
        wanted = request.payer, request.payee, request.chips
        debt = next((d for d in unpaid if (d.payer, d.payee, d.chips) == wanted), None)
        if debt is None:
            raise Refusal("no_such_debt")
        own = likeness(debt.payee) == user.likeness
        if not (own or user.organizer):
            raise Refusal("not_payee", name=debt.payee)
        self._disk.write(debts.paying(debt, int(time.time())))
        self._unpaid[debt.evening] = tuple(each for each in unpaid if each is not debt)
        if not own:
            self._acts.add(user, "paid", debt.payer, f"{debt.payee}, {debt.chips}")
        here = (self._online.get(name) for name in (debt.payer, debt.payee))
        told = {user, *filter(None, here)}
        tell(told, "paid", payer=debt.payer, payee=debt.payee, n=debt.chips)

    def rows_for_rename(self, old: str, new: str) -> Iterator[Statement]:
        for evening, unpaid in self._renamed(old, new).items():
            yield from debts.replacing(evening, unpaid)

    def rename(self, old: str, new: str) -> None:
        self._unpaid |= self._renamed(old, new)

    def _after(self, finished: FinishedGame) -> tuple[Debt, ...]:
        before = debts.balances(self._unpaid.get(finished.evening, ()))
        gains = debts.among_people(finished.outcome)
        return debts.of_evening([*before, *gains], finished.evening, finished.ended)

    def _renamed(self, old: str, new: str) -> dict[int, tuple[Debt, ...]]:
        changed = {}
        for evening, unpaid in self._unpaid.items():
            before = list(debts.balances(unpaid))
            after = [
                b._replace(name=new) if b.name.casefold() == old.casefold() else b for b in before
            ]
            if after != before:
                changed[evening] = debts.of_evening(after, evening, unpaid[0].since)
        return changed
