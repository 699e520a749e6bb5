"""Who owes whom: what games make people owe each other, and the debts that are stored."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from sqlite3 import Connection
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from loba_common.scoring import shares
from loba_protocol.club import Debt
from loba_server.storage.journal import Statement
from loba_server.storage.results import Outcome

# Up to this many players, every grouping can be tried.
_SEARCH_UP_TO = 12
_COLUMNS = "payer, payee, chips, evening, since"


class Balance(NamedTuple):
    name: str
    chips: int


def among_people(outcome: Outcome) -> list[Balance]:
    """The people who won share what people put in. If only bots won, nobody owes anything."""
    people = [each for each in outcome.players if not each.bot]
    stakes = [outcome.rules.stake * (1 + each.reentries) for each in people]
    won = shares(sum(stakes), [at for at, each in enumerate(people) if each.won])
    return [Balance(p.name, won.get(at, 0) - stakes[at]) for at, p in enumerate(people) if won]


def balances(debts: Iterable[Debt]) -> Iterator[Balance]:
    for debt in debts:
        yield from (Balance(debt.payer, -debt.chips), Balance(debt.payee, debt.chips))


def of_evening(gains: Iterable[Balance], evening: int, since: int) -> tuple[Debt, ...]:
    totals: dict[str, Balance] = {}
    for name, chips in gains:
        before = totals.get(name.casefold(), Balance(name, 0))
        totals[name.casefold()] = Balance(name, before.chips + chips)
    debts = settle(sorted(totals.values()))
    return tuple(replace(debt, evening=evening, since=since) for debt in debts)


def unpaid(db: Connection) -> Iterator[Debt]:
    query = f"SELECT {_COLUMNS} FROM debts WHERE NOT paid ORDER BY evening DESC, rowid"
    return (Debt(*row) for row in db.execute(query))


def recorded(db: Connection, evening: int) -> list[tuple[Debt, int]]:
    """Each with when it was paid, or 0."""
    query = f"SELECT {_COLUMNS}, paid FROM debts WHERE evening = ? ORDER BY rowid"
    return [(Debt(*row[:-1]), row[-1]) for row in db.execute(query, (evening,))]


def unrecorded(db: Connection, evening: int) -> tuple[Debt, ...]:
    """What its games add up to, for an evening of which no debt is stored."""
    if recorded(db, evening):
        return ()
    gains, since = list[Balance](), 0
    # It is asked at every start of an evening with no stakes, so those games are not decoded.
    query = """SELECT ended, CAST(outcome AS BLOB) FROM results
    WHERE evening = ? AND NOT instr(outcome, '"pot":0,') ORDER BY ended"""
    for ended, outcome in db.execute(query, (evening,)):
        with suppress(ValueError, msgspec.DecodeError):
            gains += among_people(msgspec.json.decode(outcome, type=Outcome))
            since = ended
    return of_evening(gains, evening, since)


def replacing(evening: int, debts: Iterable[Debt]) -> Iterator[Statement]:
    yield "DELETE FROM debts WHERE evening = ? AND NOT paid", (evening,)
    for debt in debts:
        yield f"INSERT INTO debts ({_COLUMNS}) VALUES (?,?,?,?,?)", msgspec.structs.astuple(debt)


def paying(debt: Debt, now: int) -> Statement:
    which = "evening = ? AND payer = ? AND payee = ? AND NOT paid"
    return f"UPDATE debts SET paid = ? WHERE {which}", (now, debt.evening, debt.payer, debt.payee)


def settle(balances: Sequence[Balance]) -> tuple[Debt, ...]:
    """Few transfers that bring everyone to zero: a group of n who break even needs n - 1."""
    owing = [row for row in balances if row.chips]
    return tuple(debt for group in _even_groups(owing) for debt in _transfers(group))


def _even_groups(rows: list[Balance]) -> Iterator[Sequence[Balance]]:
    if len(rows) <= _SEARCH_UP_TO:
        for size in range(2, len(rows) // 2 + 1):
            for group in combinations(rows, size):
                if sum(row.chips for row in group) == 0:
                    yield group
                    yield from _even_groups([row for row in rows if row not in group])
                    return
    yield rows


def _transfers(group: Sequence[Balance]) -> Iterator[Debt]:
    ordered = sorted(group, key=lambda row: abs(row.chips))
    payers = [(row.name, -row.chips) for row in ordered if row.chips < 0]
    payees = [(row.name, row.chips) for row in ordered if row.chips > 0]
    while payers and payees:
        (payer, owes), (payee, due) = payers.pop(), payees.pop()
        yield Debt(payer, payee, min(owes, due))
        if owes > due:
            payers.append((payer, owes - due))
        elif due > owes:
            payees.append((payee, due - owes))
