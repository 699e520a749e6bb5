"""Plays today's `hard` against the `hard` of the last release, each deal once from every seat.

python -m tests.tools.duel basic --games 400
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean, quantiles, stdev
from tempfile import TemporaryDirectory

from msgspec import json
from tqdm import tqdm

from loba_common import PRESETS, Move, with_options
from loba_common.game import apply, new_game
from loba_common.view import view_of
from loba_server.bots.arena import Z_95
from loba_server.bots.levels import hard
from loba_server.bots.levels.by_level import move_of
from tests.support.release import SECOND, unpack

OLD_HARD = """
import sys
from msgspec import json
from loba_common import Rules, View
from loba_common.events import Events
from loba_server.bots import hard

for line in sys.stdin.buffer:
    turn = hard.turn(*json.decode(line, type=tuple[Rules, View, Events]))
    print(json.encode(turn.moves).decode(), flush=True)
"""


def play(rules, seats, seed, mine, old, times):
    """Whether today's bot won, and by how many points a hand it bettered the average rival."""
    game = new_game(rules, seats, seed.encode())
    while game.winner is None:
        seat = game.awaited[0]
        question = rules, view_of(game, seat), game.log
        if game.result:
            moves = [move_of("hard", *question)]
        elif seat == mine:
            started = time.process_time()
            moves = hard.turn(*question).moves
            times.append(time.process_time() - started)
        else:
            old.stdin.write(json.encode(question) + b"\n")
            old.stdin.flush()
            moves = json.decode(old.stdout.readline(), type=list[Move])
        for move in moves:
            game = apply(game, seat, move)
    rows = [row.points for row in game.sheet if row.points[mine] is not None]
    rivals = [[p for seat, p in enumerate(row) if seat != mine and p is not None] for row in rows]
    lead = sum(fmean(theirs) - row[mine] for row, theirs in zip(rows, rivals, strict=True))
    return game.winner == mine, lead, len(rows)


def interval(samples, scale):
    half = Z_95 * stdev(samples) / len(samples) ** 0.5
    return f"{scale * fmean(samples):.2f} ± {scale * half:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seats", type=int, default=2, help="all but one are the release's")
    parser.add_argument("--option", action="append", default=[], help="such as joker_swap=yes")
    parser.add_argument("--seed", default="report")
    args = parser.parse_args()

    options = {"max_hands": "8"} | dict(each.split("=") for each in args.option)
    options = {name: int(value) if value.isdecimal() else value for name, value in options.items()}
    rules, seats, times = with_options(PRESETS[args.preset], options), args.seats, []
    with TemporaryDirectory() as folder:
        unpack(SECOND, folder)
        path = os.pathsep.join(str(Path(folder, part)) for part in ("common", "protocol", "server"))
        command, env = [sys.executable, "-P", "-c", OLD_HARD], os.environ | {"PYTHONPATH": path}
        with subprocess.Popen(command, stdin=-1, stdout=-1, env=env) as old:
            deals = [
                [play(rules, seats, f"duel {args.seed} {n}", s, old, times) for s in range(seats)]
                for n in tqdm(range(args.games // seats), leave=False, disable=None)
            ]
    wins, leads, hands = ([fmean(game[at] for game in deal) for deal in deals] for at in range(3))
    print(f"{len(deals) * seats} games against {SECOND}, {args.preset}, {seats} seats")
    print(f"wins {interval(wins, 100)}%, lead {interval(leads, 1 / fmean(hands))} points a hand")
    figures = fmean(times), quantiles(times, n=1000)[-1], max(times)
    print(
        "ms a decision: mean {:.1f}, p99.9 {:.0f}, most {:.0f}".format(*(1e3 * t for t in figures))
    )


if __name__ == "__main__":
    main()
