"""Tunes a network of `hard` by temporal-difference learning from its own hands. Needs numpy.

    python -m tests.tools.tune argentina face.json --rounds 30

It goes on from the weights in the file, if there are any. Its seeds all start with `tune`, which
the arena's never do.
"""

import argparse
import json
import random
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from loba_common import PRESETS, Draw, with_options
from loba_common.game import apply, new_game
from loba_common.view import view_of
from loba_server.bots.levels import normal
from loba_server.bots.levels.by_level import move_of
from loba_server.bots.levels.hard import TurnJudge
from loba_server.bots.network.features import Situation
from loba_server.bots.network.forecast import BONUS, Forecast
from loba_server.bots.search.memory import Memory

HIDDEN = (80, 32)
TRACE = 0.55  # the λ of TD(λ)
SHARE_KEPT = 0.75  # of the rounds so far: the first were played worst
BATCH = 512
SEAT_SHARES = {2: 64, 3: 12, 4: 20, 5: 4}
# The shares of easy, normal and hard rivals. Beginners alone would not end a hand.
FIRST_RIVALS, ONE_RIVAL, MORE_RIVALS = (50, 50, 0), (6, 14, 80), (20, 35, 45)
FIRST_ROUNDS = 6
# What a turn gave away shows only later, and faintly. So while it learns, the network has two more
# outputs, which the next player's own forecasts teach at once: what taking the discard gained over
# the stock, and what the whole turn changed. These are their units, as parts of the margin's.
SIDE_UNITS = (0.25, 0.4)
OUTPUTS = len(Forecast._fields)
# By the number of the first release's inputs that come before them, how many were added.
FIRST_INPUTS, LATER_INPUTS = 65, {21: 2, 31: 7, 37: 2, 65: 10}
# Outputs are fitted in these units, and so is the margin, which is what decides a move.
UNITS = {"zero": (1, 1, 10, 10, 10), "face": (1, 1, 20, 20, 20)}
MARGIN = np.array([Forecast(*row).margin for row in np.eye(len(Forecast._fields))])
VARIANTS = (
    {"take": "free", "bonus": "whole_hand"},
    {"take": "meld", "bonus": "last_card"},
    {"take": "play", "bonus": "none"},
    {"take": "free", "bonus": "last_card", "min_escalera": 4},
)


def play_hand(preset, sizes, network, seed, noise, beginner):
    """For each seat that `hard` played: its choices' features, what they gave, and the ending."""
    dice = random.Random(seed)
    rules = PRESETS[preset]
    if dice.random() < 0.08:
        rules = with_options(rules, dice.choice(VARIANTS))
    seats = dice.choices(sizes, [SEAT_SHARES[size] for size in sizes])[0]
    shares = FIRST_RIVALS if beginner else ONE_RIVAL if seats == 2 else MORE_RIVALS
    levels = ["hard", *dice.choices(("easy", "normal", "hard"), shares, k=seats - 1)]
    chosen = {seat: [] for seat, level in enumerate(levels) if level == "hard"}
    gave = {seat: [] for seat in chosen}
    game = new_game(rules, seats, seed.encode())
    while not game.result:
        seat = game.turn
        view = view_of(game, seat)
        if seat in chosen:
            situation = Situation(rules, view, Memory(view, game.log))
            found = TurnJudge(situation, network, lambda forecast: forecast.margin).choices()
            if view.phase == "draw" and gave.get(before := (seat - 1) % seats):
                gave[before][-1] = given(found, chosen[seat], seats)
            # Noise explores, and a rare large dose reaches what the network wrongly shuns.
            spread = noise * (10 if dice.random() < 0.02 else 1)
            choice = max(found, key=lambda choice: choice.worth + dice.gauss(0, spread))
            chosen[seat].append(choice)
            gave[seat].append((np.nan, np.nan))
            moves = choice.turn.moves
        elif levels[seat] == "normal":
            moves = normal.turn(rules, view, game.log).moves
        else:
            moves = (move_of("easy", rules, view, game.log),)
        for move in moves:
            game = apply(game, seat, move)
    return [
        (np.float32([choice.features for choice in made]), gave[seat], outcome(game.result, seat))
        for seat, made in chosen.items()
        if made
    ]


def given(found, earlier, seats):
    """The side outputs of a turn, from the choices that it left the next player."""
    best = found[0].worth
    stock = next((c.worth for c in found if c.turn.moves == (Draw("stock"),)), None)
    if stock is None:  # going out with the bonus needs no comparing
        stock = earlier[-1].worth if earlier else 0
    return best - stock, best - earlier[-1].worth if earlier and seats == 2 else np.nan


def outcome(result, seat):
    own = result.points[seat]
    rivals = (sum(result.points) - own) / (len(result.points) - 1)
    if result.went_out == seat:
        return Forecast(own == BONUS, own != BONUS, rivals, 0, 0)
    return Forecast(0, 0, 0, own - rivals, own)


class FastNetwork:
    """The bots' `Network`, in numpy. With no layers yet, it forecasts nothing."""

    def __init__(self, layers):
        self.matrices = [np.float32(layer).T.copy() for layer in layers or ()]

    def forecasts(self, positions):
        if not self.matrices or not positions:
            return [Forecast(0, 0, 0, 0, 0)] * len(positions)
        outputs = activations(self.matrices, np.array(positions, dtype=np.float32))[-1]
        return list(map(Forecast._make, outputs.tolist()))


def play_hands(preset, sizes, layers, seeds, noise, beginner):
    """Of all choices, the features and what they gave; of each hand, its length and its ending."""
    network = FastNetwork(layers)
    played = (play_hand(preset, sizes, network, seed, noise, beginner) for seed in seeds)
    rows, gave, endings = zip(*(hand for hands in played for hand in hands), strict=True)
    lengths = np.array([len(each) for each in rows])
    return np.concatenate(rows), np.float32(np.concatenate(gave)), lengths, np.float32(endings)


class Learner:
    """The network as matrices, fitted by Adam. Its running average is what plays."""

    def __init__(self, units, inputs, layers):
        self.units = np.array(units, dtype=np.float32)
        self.dice = np.random.default_rng(0)
        if layers:
            matrices = [np.array(layer).T for layer in layers]
            matrices[-1] /= self.units
        else:
            sizes = pairwise((inputs, *HIDDEN, len(units)))
            matrices = [self.dice.normal(0, a**-0.5, (a + 1, b)) for a, b in sizes]
            matrices[-1] *= 0.1
        matrices[-1] = np.pad(matrices[-1], ((0, 0), (0, len(SIDE_UNITS))))
        self.matrices = [matrix.astype(np.float32) for matrix in matrices]
        self.average = [matrix.copy() for matrix in self.matrices]
        self.momentum = [np.zeros_like(matrix) for matrix in self.matrices]
        self.energy = [np.full_like(matrix, 1e-3) for matrix in self.matrices]

    def layers(self):
        matrices = [*self.average[:-1], self.average[-1][:, :OUTPUTS] * self.units]
        return [matrix.T.astype(float).round(4).tolist() for matrix in matrices]

    def targets(self, features, gave, lengths, endings):
        """λ-returns, worked back from the end of every hand at once."""
        forecasts = np.concatenate(
            [
                activations(self.average, part)[-1][:, :OUTPUTS]
                for part in np.array_split(features, len(features) // 4096 + 1)
            ]
        )
        targets = np.empty_like(forecasts)
        last = lengths.cumsum() - 1
        targets[last] = endings / self.units
        for back in range(1, lengths.max()):
            rows = last[lengths > back] - back
            targets[rows] = TRACE * targets[rows + 1] + (1 - TRACE) * forecasts[rows + 1]
        return np.hstack((targets, gave / np.float32(SIDE_UNITS) / self.units[-1]))

    def fit(self, features, targets, steps, rate, smoothing):
        margin = np.float32([*MARGIN * self.units / self.units[-1], *[0] * len(SIDE_UNITS)])
        for _ in range(steps):
            rows = self.dice.integers(len(features), size=BATCH)
            *inputs, outputs = activations(self.matrices, features[rows])
            error = np.nan_to_num(outputs - targets[rows]) / BATCH
            slope = error + np.outer(error @ margin, margin)
            for index in reversed(range(len(inputs))):
                matrix = self.matrices[index]
                gradient = np.vstack((slope.sum(0), inputs[index].T @ slope))
                slope = slope @ matrix[1:].T * (inputs[index] > 0)
                self.momentum[index] += 0.1 * (gradient - self.momentum[index])
                self.energy[index] += 0.005 * (gradient**2 - self.energy[index])
                step = self.momentum[index] / (np.sqrt(self.energy[index]) + 1e-6)
                matrix -= rate * (step + 0.05 * matrix)
                self.average[index] += smoothing * (matrix - self.average[index])


def activations(matrices, features):
    values = [features]
    for matrix in matrices:
        sums = values[-1] @ matrix[1:] + matrix[0]
        values.append(sums if matrix is matrices[-1] else np.maximum(sums, 0))
    return values


def widened(layers):
    """A network of the first release, with no weight on the inputs that have come since."""
    if len(layers[0][0]) != 1 + FIRST_INPUTS:
        return layers
    for unit in layers[0]:
        for after, added in reversed(LATER_INPUTS.items()):
            unit[1 + after : 1 + after] = [0] * added
    return layers


def save(layers, file):
    file.write_text(json.dumps(layers, separators=(",", ":")) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--hands", type=int, default=250, help="in a round")
    parser.add_argument("--seats", type=int, nargs="+", choices=SEAT_SHARES, default=[*SEAT_SHARES])
    parser.add_argument("--noise", type=float, default=0.15, help="in points")
    parser.add_argument("--rate", type=float, default=0.002, help="halved by round 60")
    parser.add_argument("--seed", default="")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()

    layers = None
    if args.weights.exists():
        save(layers := widened(json.loads(args.weights.read_text())), args.weights)
    learner, kept = None, deque()
    first_rounds = 0 if layers else FIRST_ROUNDS
    with ProcessPoolExecutor(args.jobs) as pool:
        for number in range(args.rounds):
            seeds = [f"tune {args.seed} {number} {hand}" for hand in range(args.hands)]
            # Shares that keep the seeds in order give the same weights for any number of jobs.
            shares = np.array_split(seeds, args.jobs)
            play = partial(play_hands, args.preset, args.seats, layers)
            beginner = number < first_rounds
            jobs = [pool.submit(play, share.tolist(), args.noise, beginner) for share in shares]
            kept.append(joined(job.result() for job in jobs))
            if len(kept) > 1 + SHARE_KEPT * number:
                kept.popleft()
            features, *results = joined(kept)
            units = UNITS[PRESETS[args.preset].number_cards]
            learner = learner or Learner(units, features.shape[1], layers)
            # Nothing depends on `--rounds`, so a run that is stopped equals a shorter one.
            rate, smoothing = args.rate / (1 + number / 60), max(0.0005, 0.02 / (1 + number / 3))
            for _ in range(2 if number < 30 else 1):
                targets = learner.targets(features, *results)
                learner.fit(features, targets, min(1200, len(features) // 150), rate, smoothing)
            layers = learner.layers()
            save(layers, args.weights)
            print(f"round {number}: margin {(kept[-1][-1] @ MARGIN).mean():+.2f}", flush=True)


def joined(batches):
    return tuple(map(np.concatenate, zip(*batches, strict=True)))


if __name__ == "__main__":
    main()
