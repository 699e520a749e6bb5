"""Who meets whom in a round: as few repeated opponents as can be found, then by standing."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise, permutations
from random import Random

BEST_SIZE, SMALLEST_SIZE = 4, 3

# The search runs on the event loop, so it gives up after weighing about this many swaps.
_EFFORT = 60_000


def table_sizes(players: int, *, with_bots: bool = False) -> list[int]:
    """People at each table, as many fours as can be. Bots fill the tables that fall short."""
    tables, over = divmod(players, BEST_SIZE)
    if over == 1 and not with_bots:
        return [BEST_SIZE] * (tables - 1) + [BEST_SIZE + 1]
    tables += bool(over)
    return [players // tables + (index < players % tables) for index in range(tables)]


def seated(
    ranked: Sequence[int], earlier: Iterable[Sequence[int]], sizes: Sequence[int], lot: Random
) -> list[list[int]]:
    """Tables for players given best first, who have already met at the `earlier` tables."""
    rank = {person: index for index, person in enumerate(ranked)}
    met = [[0] * len(ranked) for _ in ranked]
    for table in earlier:
        for one, other in permutations([rank[each] for each in table if each in rank], 2):
            met[one][other] += 1
    # A pair costs its distance in the standings, and a repeat more than all distances can.
    repeat = len(ranked) ** 3
    costs = [
        [times**2 * repeat + abs(a - b) for b, times in enumerate(row)] for a, row in enumerate(met)
    ]
    search = _Search(costs, sizes)
    best = search.settle()
    while best[0] >= repeat and search.effort < _EFFORT and len(sizes) > 1:
        search.swap(*lot.sample(range(len(ranked)), 2))
        search.swap(*lot.sample(range(len(ranked)), 2))
        best = min(best, search.settle())
    return [[ranked[player] for player in table] for table in best[1]]


class _Search:
    def __init__(self, costs: list[list[int]], sizes: Sequence[int]) -> None:
        self.effort = 0
        self._costs = costs
        self._table_of = [table for table, size in enumerate(sizes) for _ in range(size)]
        # What each table's players cost each player.
        self._felt = [
            [sum(row[start:end]) for row in costs]
            for start, end in pairwise(accumulate(sizes, initial=0))
        ]

    def settle(self) -> tuple[int, list[list[int]]]:
        """Swap players until no swap helps. Gives the cost and the tables, the leader's first."""
        table_of, felt, players = self._table_of, self._felt, range(len(self._costs))
        improved = True
        while improved:
            improved = False
            for a, b in combinations(players, 2):
                here, there = felt[table_of[a]], felt[table_of[b]]
                after = there[a] + here[b] - 2 * self._costs[a][b]
                if here is not there and after < here[a] + there[b]:
                    self.swap(a, b)
                    improved = True
            self.effort += len(players) ** 2 // 2 + 100
        tables = [[p for p in players if table_of[p] == table] for table in range(len(felt))]
        return sum(felt[table_of[p]][p] for p in players) // 2, sorted(tables)

    def swap(self, a: int, b: int) -> None:
        table_of = self._table_of
        here, there = self._felt[table_of[a]], self._felt[table_of[b]]
        for player, (of_a, of_b) in enumerate(zip(self._costs[a], self._costs[b], strict=True)):
            here[player] += of_b - of_a
            there[player] += of_a - of_b
        table_of[a], table_of[b] = table_of[b], table_of[a]
