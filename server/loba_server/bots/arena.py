"""Plays bots against each other, each deal once from every seat."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from functools import partial
from math import sqrt
from multiprocessing import Pool
from statistics import NormalDist, fmean, stdev
from time import process_time
from typing import get_args

from msgspec import Struct
from tqdm import tqdm

from loba_common import PRESETS, Refusal, Rules, apply, new_game, view_of, with_options
from loba_common.advice import Level
from loba_common.rules import MAX_SEATS, MIN_SEATS
from loba_server.bots.levels.by_level import move_of

Z_95 = NormalDist().inv_cdf(0.975)


class Record(Struct):
    """How one entrant did on one deal, over all the seats that it played it from."""

    wins: int = 0
    points: int = 0
    hands: int = 0
    moves: int = 0
    seconds: float = 0
    slowest: float = 0


def play_deal(rules: Rules, lineup: Sequence[Level], seed: str) -> list[Record]:
    records = [Record() for _ in lineup]
    for shift in range(len(lineup)):
        levels, seated = [*lineup[shift:], *lineup[:shift]], records[shift:] + records[:shift]
        game = new_game(rules, len(lineup), seed.encode())
        while game.winner is None:
            seat = game.awaited[0]
            view, record, started = view_of(game, seat), seated[seat], process_time()
            move = move_of(levels[seat], rules, view, game.log)
            took = process_time() - started
            record.moves += 1
            record.seconds += took
            record.slowest = max(record.slowest, took)
            game = apply(game, seat, move)
        seated[game.winner].wins += 1
        for row in game.sheet:
            for record, points in zip(seated, row.points, strict=True):
                record.points += points or 0
                record.hands += points is not None
    return records


def win_rate(records: Sequence[Record], seats: int) -> tuple[float, float]:
    """With half its 95% interval. Games on one deal are alike, so a deal is one sample."""
    shares = [record.wins / seats for record in records]
    return fmean(shares), Z_95 * stdev(shares) / sqrt(len(shares))


def report(lineup: Sequence[Level], deals: Sequence[Sequence[Record]]) -> str:
    lines = [f"{'level':8}{'wins':>14}{'points a hand':>16}{'ms a move':>12}{'slowest':>10}"]
    for level, records in zip(lineup, zip(*deals, strict=True), strict=True):
        rate, margin = win_rate(records, len(lineup))
        points = sum(r.points for r in records) / sum(r.hands for r in records)
        ms = 1000 * sum(r.seconds for r in records) / sum(r.moves for r in records)
        slowest = 1000 * max(r.slowest for r in records)
        wins = f"{rate:.1%} ± {100 * margin:.1f}"
        lines.append(f"{level:8}{wins:>14}{points:16.2f}{ms:12.2f}{slowest:10.0f}")
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="loba-arena", description=__doc__)
    parser.add_argument("lineup", nargs="+", choices=get_args(Level), help="a level for each seat")
    parser.add_argument("--preset", choices=PRESETS, default="basic")
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a rule; max_hands is 8 unless set",
    )
    parser.add_argument("--games", type=int, default=1000, help="rounded up to whole deals")
    parser.add_argument("--seed", default="0", help="any text; the same seed gives the same deals")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="default: all cores")
    args = parser.parse_args(argv)

    seats = len(args.lineup)
    if not MIN_SEATS <= seats <= MAX_SEATS:
        parser.error(f"name {MIN_SEATS} to {MAX_SEATS} levels")
    if args.games <= seats:
        parser.error(f"an interval needs two deals, so more than {seats} games")
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")
    rules = with_options(PRESETS[args.preset], {"max_hands": 8})
    for option in args.option:
        name, _, value = option.partition("=")
        try:
            rules = with_options(rules, {name: int(value) if value.isdecimal() else value})
        except Refusal as refusal:
            details = ", ".join(f"{key}: {detail}" for key, detail in refusal.data.items())
            parser.error(f"cannot set {option} ({refusal.reason}; {details})")

    seeds = [f"arena {args.seed} {deal}" for deal in range(-(-args.games // seats))]
    try:
        with Pool(args.jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            played = pool.imap_unordered(partial(play_deal, rules, args.lineup), seeds)
            deals = list(tqdm(played, total=len(seeds), unit="deal", leave=False, disable=None))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    print(f"{len(deals) * seats} games on {len(deals)} deals, {args.preset}", *args.option)
    print(report(args.lineup, deals))


if __name__ == "__main__":
    main()
