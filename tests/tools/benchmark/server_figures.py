"""Each function yields rows: what is measured, its unit, Loba's figure, and what it is set beside.

The two sides take turns in short slices, so that the machine's moods fall on both.
"""

from contextlib import closing

from tests.tools.benchmark.load import LONG_GAME, Load, Table, Tally
from tests.tools.benchmark.processes import floor, loba

_SLICE_MOVES = 4


def seated(load, server, count, rules=LONG_GAME, *, first=0, at_loba=True):
    tables = []
    for number in range(first, first + count):
        tables.append(table := Table(server.port))
        table.sit_at_loba(number, rules) if at_loba else table.sit_at_the_floor(number)
        load.add(table)
    return tables


def _side_by_side(folder, count, slices, moves, pause):
    with loba(folder / "loba") as ours, floor(folder / "floor") as bare, closing(Load()) as load:
        sides = [
            (ours, seated(load, ours, count), Tally()),
            (bare, seated(load, bare, count, at_loba=False), Tally()),
        ]
        for server, tables, _ in sides:
            # Each table to another point of its hand, as on a real evening.
            for group in range(10):
                load.play(server, tables[group::10], Tally(), 20 + 10 * group, 0)
        for _ in range(slices):
            for server, tables, tally in sides:
                load.play(server, tables, tally, moves, pause)
        return [tally for *_, tally in sides], [server.memory() for server, *_ in sides]


def paced(folder, count, effort):
    slices = effort if count > 25 else min(effort, 4)
    tallies, memory = _side_by_side(folder, count, slices, _SLICE_MOVES, 1)
    at = f"{count} table{'s' * (count > 1)}"
    yield f"server CPU a move, {at}", "µs", *(each.cpu_a_move * 1e6 for each in tallies)
    for percent in (50, 99):
        yield f"p{percent} latency, {at}", "ms", *(t.percentile(percent) * 1e3 for t in tallies)
    yield f"bytes a move, {at}", "B", *(each.bytes / len(each.latencies) for each in tallies)
    yield f"memory, {at}", "MB", *(each / 1e6 for each in memory)


def flat_out(folder, effort):
    tallies, _ = _side_by_side(folder, 25, effort, 100, 0)
    yield "moves a second, flat out", "/s", *(len(t.latencies) / t.seconds for t in tallies)
    yield "server CPU a move, flat out", "µs", *(each.cpu_a_move * 1e6 for each in tallies)


def long_game(folder, effort):
    with loba(folder) as server, closing(Load()) as load:
        old = seated(load, server, 3)
        for table in old:
            while table.head.hand_no < min(85, effort**3):
                load.play(server, [table], Tally(), 100, 0)
        sides = [(old, Tally()), (seated(load, server, 3, first=3), Tally())]
        for _ in range(2 * effort):
            for tables, tally in sides:
                load.play(server, tables, tally, 100, 0)
    yield (
        "server CPU a move, late in a game against early",
        "µs",
        *(tally.cpu_a_move * 1e6 for _, tally in sides),
    )
