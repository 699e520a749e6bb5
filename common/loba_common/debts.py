"""Who owes whom after games for a stake."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

from loba_common.scoring import shares

Who = TypeVar("Who")

# Up to this many players, every grouping can be tried.
_SEARCH_UP_TO = 12


def gains(stakes: Sequence[int], won: Sequence[bool]) -> list[int]:
    """Of a game's people: those who won share what people put in. If none did, nobody pays."""
    takings = shares(sum(stakes), [at for at, winner in enumerate(won) if winner])
    return [takings.get(at, 0) - paid if takings else 0 for at, paid in enumerate(stakes)]


def settle(balances: Mapping[Who, int]) -> list[tuple[Who, Who, int]]:
    """Few payments (payer, payee, chips) that bring all to zero: n who break even need n - 1."""
    owing = [row for row in balances.items() if row[1]]
    return [payment for group in _even_groups(owing) for payment in _payments(group)]


def _even_groups(rows: list[tuple[Who, int]]) -> Iterator[Sequence[tuple[Who, int]]]:
    if len(rows) <= _SEARCH_UP_TO:
        for size in range(2, len(rows) // 2 + 1):
            for group in combinations(rows, size):
                if sum(chips for _, chips in group) == 0:
                    yield group
                    yield from _even_groups([row for row in rows if row not in group])
                    return
    yield rows


def _payments(group: Sequence[tuple[Who, int]]) -> Iterator[tuple[Who, Who, int]]:
    ordered = sorted(group, key=lambda row: abs(row[1]))
    payers = [(who, -chips) for who, chips in ordered if chips < 0]
    payees = [(who, chips) for who, chips in ordered if chips > 0]
    while payers and payees:
        (payer, owes), (payee, due) = payers.pop(), payees.pop()
        yield payer, payee, min(owes, due)
        if owes > due:
            payers.append((payer, owes - due))
        elif due > owes:
            payees.append((payee, due - owes))
