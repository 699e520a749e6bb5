"""Tries settings of `normal` against `easy` on the same hands, and prints each one's margin.

python -m tests.tools.tune_normal
"""

from itertools import product
from statistics import fmean, stdev

from loba_common import PRESETS, apply, new_game, view_of
from loba_server.bots import choose
from loba_server.bots.arena import Z_95
from loba_server.bots.levels import normal

DEALS = 600
GRID = {"CARD_BURDEN": (3, 8), "DRAWS_AHEAD": (2, 4), "STOCK_WORTH": (1.5, 4)}


def margin(rules, deal, seat):
    game = new_game(rules, 2, f"tune normal {deal}".encode())
    while not game.result:
        level = "normal" if game.turn == seat else "easy"
        game = apply(game, game.turn, choose(level, rules, view_of(game, game.turn), game.log))
    return game.result.points[1 - seat] - game.result.points[seat]


if __name__ == "__main__":
    for (preset, rules), values in product(PRESETS.items(), product(*GRID.values())):
        setting = dict(zip(GRID, values, strict=True))
        if rules.take != "free" and setting["STOCK_WORTH"] != GRID["STOCK_WORTH"][0]:
            continue  # it counts only where a discard may be taken to keep
        vars(normal).update(setting)
        margins = [fmean(margin(rules, deal, seat) for seat in (0, 1)) for deal in range(DEALS)]
        error = Z_95 * stdev(margins) / DEALS**0.5
        print(preset, setting, f"{fmean(margins):+.2f} ± {error:.2f} points a hand", flush=True)
