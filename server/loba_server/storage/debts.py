"""Who owes whom at the end of an evening."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from loba_protocol.messages import Debt, Standing

# Up to this many players, every grouping can be tried.
_SEARCH_UP_TO = 12


def settle(standings: Sequence[Standing]) -> tuple[Debt, ...]:
    """Few transfers that bring everyone to zero: a group of n who break even needs n - 1."""
    owing = [row for row in standings if row.chips]
    return tuple(debt for group in _even_groups(owing) for debt in _transfers(group))


def _even_groups(rows: list[Standing]) -> Iterator[Sequence[Standing]]:
    if len(rows) <= _SEARCH_UP_TO:
        for size in range(2, len(rows) // 2 + 1):
            for group in combinations(rows, size):
                if sum(row.chips for row in group) == 0:
                    yield group
                    yield from _even_groups([row for row in rows if row not in group])
                    return
    yield rows


def _transfers(group: Sequence[Standing]) -> Iterator[Debt]:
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
