"""Measures whether the coach is right, on deals that nothing was tuned on.

python -m tests.tools.coach_figures words|calibration|accuracy|rollouts [--games N]
"""

import argparse
import random
from collections import Counter, defaultdict
from functools import partial
from itertools import combinations, count, islice
from statistics import fmean, median

from msgspec.structs import replace

from loba_common import PRESETS, with_options
from loba_common.cards import without
from loba_common.game import apply, new_game
from loba_common.scoring import card_points
from loba_common.view import view_of
from loba_server.bots.coach.chart import ChanceChart
from loba_server.bots.coach.review import review
from loba_server.bots.levels import hard
from loba_server.bots.levels.by_level import move_of
from loba_server.bots.network.forecast import BONUS, Forecast
from loba_server.bots.network.win_chance import WinChance
from tests.support.bot_positions import VARIANTS, played_game
from tests.support.coach_check.table import hidden_cards, known_cards
from tests.support.coach_words import read_hint, read_review

LEVELS = ("hard", "normal", "easy")
SAMPLES = 150


def words(rules, seeds):
    """A hint before every move of a hand, and that hand's review. It stops at a false sentence."""
    hints, answers = Counter(), Counter()
    for n, seed in enumerate(seeds):
        options = {"max_hands": 1} | (VARIANTS[n // 2 % len(VARIANTS)] if n % 2 else {})
        lineup = LEVELS[n % 3 :] + LEVELS[: n % 3]
        games, moves = played_game(with_options(rules, options), lineup[: 2 + n % 4 // 2], seed)
        hints = sum((read_hint(game) for game in games if not game.result), hints)
        answers += read_review(games, moves)
    rows = (f"{hints[key]:5} {answers[key]:4}  {key}" for key, _ in (hints + answers).most_common())
    return "\n".join(["hints, review answers", *rows])


def charted(rules, seats, seed):
    """The review's chart of a game between `hard` bots, made as they play, and the winner."""
    game, chart = new_game(rules, seats, seed.encode()), ChanceChart(rules, seats)
    while game.winner is None:
        seat = game.awaited[0]
        question = rules, view_of(game, seat), game.log
        if game.result:
            game = apply(game, seat, move_of("hard", *question))
            continue
        if game.hand_no != chart.hand_no:
            chart.deal(game)
        best = hard.judge(*question).choices()[0]
        chart.follow(game, best.forecast)
        for move in best.turn.moves:
            game = apply(game, seat, move)
    return chart.moments, game.winner


def calibration(rules, seeds):
    """Games of 4 hands; every fifth has three seats. Each moment of each seat is a forecast."""
    tenths = defaultdict(list)
    for n, seed in enumerate(seeds):
        moments, winner = charted(replace(rules, max_hands=4), 2 + (n % 5 == 4), seed)
        for _, chances in moments:
            for seat, chance in enumerate(chances):
                tenths[min(9, int(10 * chance))].append((n, chance, seat == winner))
    lines = []
    for tenth, rows in sorted(tenths.items()):
        said, won = (fmean(row[at] for row in rows) for at in (1, 2))
        # The moments of one game rise and fall together, so a game is one sample.
        by_game = Counter()
        for n, chance, has_won in rows:
            by_game[n] += has_won - chance - (won - said)
        half = 1.96 * sum(error**2 for error in by_game.values()) ** 0.5 / len(rows)
        lines.append(
            f"\n  {10 * tenth:2}%: said {100 * said:4.1f}, won {100 * won:4.1f} ± {100 * half:.1f}"
        )
    return "".join(lines)


def reviewed(rules, seeds):
    """Games of the three levels at one table, each with the seat of each level and its review."""
    for n, seed in enumerate(seeds):
        lineup = LEVELS[n % 3 :] + LEVELS[: n % 3]
        games, moves = played_game(rules, lineup, seed)
        yield lineup, games, review(games, moves)


def accuracy(rules, seeds):
    scores = [
        {level: seat.accuracy for level, seat in zip(lineup, made.seats, strict=True)}
        for lineup, _, made in reviewed(rules, seeds)
    ]
    order = (
        f"{high} above {low} {fmean(each[high] > each[low] for each in scores):.0%}"
        for high, low in combinations(LEVELS, 2)
    )
    usual = (f"{level} {median(each[level] for each in scores):.1f}" for level in LEVELS)
    return f"{', '.join(order)}; medians: {', '.join(usual)}"


def redealt(game, dice):
    """The cards that the seat on turn has not seen, dealt again.

    Players throw their dear cards early, and a blind deal would hand them back. So each card of a
    rival's gives way to one of the same cost.
    """
    hidden, hands = sorted(hidden_cards(game).elements()), list(game.hands)
    dice.shuffle(hidden)
    cost = partial(card_points, game.rules)

    def in_place_of(card):
        return hidden.pop(next(at for at, each in enumerate(hidden) if cost(each) == cost(card)))

    for seat in set(game.seats_in) - {game.turn}:
        known = known_cards(game, seat)
        hands[seat] = (*known, *map(in_place_of, without(hands[seat], known)))
    dice.shuffle(hidden)  # or the cards that were passed over would gather at one end
    return replace(game, hands=tuple(hands), stock=tuple(hidden))


def played_out(game, moves):
    """What the real end of the hand is worth to the seat on turn. No network values it."""
    seat, worth = game.turn, WinChance(game.rules, view_of(game, game.turn)).worth
    seated = game.seats_in
    while not game.result:
        for move in moves or hard.turn(game.rules, view_of(game, game.turn), game.log).moves:
            game = apply(game, game.turn, move)
        moves = ()
    own = game.result.points[seat]
    rivals = fmean(game.result.points[each] for each in seated if each != seat)
    if game.result.went_out == seat:
        return worth(Forecast(own == BONUS, own != BONUS, rivals, 0, 0))
    return worth(Forecast(0, 0, 0, own - rivals, own))


def rollouts(rules, seeds):
    """From each game of `normal` and `easy`, one big mistake at random, played out both ways."""
    dice, gains, said = random.Random(0), [], []
    for seed in seeds:
        games, moves = played_game(rules, ("normal", "easy"), seed)
        if big := [mistake for mistake in review(games, moves).mistakes if mistake.big]:
            mistake = dice.choice(big)
            worlds = [redealt(games[mistake.seq - 1], dice) for _ in range(SAMPLES)]
            both = ((played_out(w, mistake.better), played_out(w, mistake.played)) for w in worlds)
            gains.append(fmean(better - played for better, played in both))
            said.append(mistake.chance)
    confirmed = sum(gain > 0 for gain in gains)
    sizes = f"{fmean(said):.1f}% said and {100 * fmean(gains):.1f}% found"
    return f"{confirmed} of {len(gains)} confirmed; mean cost {sizes}"


def main():
    figures = {figure.__name__: figure for figure in (words, calibration, accuracy, rollouts)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("figure", choices=figures)
    parser.add_argument("--games", type=int, default=30, help="under each preset")
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=["basic", "argentina"])
    parser.add_argument("--seed", default="report")
    args = parser.parse_args()
    for preset in args.presets:
        seeds = islice((f"arena {args.seed} {args.figure} {n}" for n in count()), args.games)
        rules = with_options(PRESETS[preset], {"max_hands": 8})
        print(f"{preset}: {figures[args.figure](rules, seeds)}", flush=True)


if __name__ == "__main__":
    main()
