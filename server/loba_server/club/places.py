"""Who finished above whom in a game, and what a place is worth in a tournament."""

from collections.abc import Sequence
from typing import TypeAlias

from loba_server.club.results import FinishedGame

# Shares of it are whole numbers at tables of two to five, ties included.
TOP_POINTS = 24

Finish: TypeAlias = tuple[int, ...]  # the lower, the better
FORFEIT: Finish = (2,)  # below any that was played for


def finishes(finished: FinishedGame) -> list[Finish]:
    """By seat. Whoever lasted longer is ahead, and then whoever has the lower total."""

    def last_hand(seat: int) -> int:
        rows = enumerate(finished.outcome.sheet)
        played = (n for n, row in rows if row.points[seat] is not None)
        return max(played, default=-1)

    return [
        FORFEIT if p.gave_up else (0,) if p.won else (1, -last_hand(seat), p.total)
        for seat, p in enumerate(finished.seats)
    ]


def place_of(mine: Finish, table: Sequence[Finish]) -> int:
    """From 1. Those who tie share the better place."""
    return 1 + sum(other < mine for other in table)


def points_for(mine: Finish, table: Sequence[Finish]) -> int:
    """The share of opponents beaten, a tie being half, so every table averages the same."""
    halves = sum(2 * (mine < other) + (mine == other) for other in table) - 1
    return TOP_POINTS * halves // (2 * (len(table) - 1))
