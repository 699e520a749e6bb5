"""Tunes a network of `hard` by temporal-difference learning from its own hands. Needs numpy.

    python -m tests.tools.tune argentina face.json --rounds 30 --hands 600

It goes on from the weights in the file, if there are any. Its seeds all start with `tune`, which
the arena's never do.
"""

import argparse
import json
import random
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np

from loba_common import PRESETS, apply, new_game, view_of, with_options
from loba_common.rules import BONUS
from loba_server.bots import choose, hard
from loba_server.bots.features import Situation
from loba_server.bots.memory import Memory
from loba_server.bots.network import Forecast, Network

HIDDEN = (64, 24)
TRACE = 0.5  # the λ of TD(λ)
ROUNDS_KEPT = 40
BATCH = 512
SEAT_SHARES = {2: 45, 3: 10, 4: 38, 5: 7}
# Outputs are fitted in these units, and so is the margin, which is what decides a move.
UNITS = {"zero": (1, 1, 10, 10, 10), "face": (1, 1, 20, 20, 20)}
MARGIN = np.array([Forecast(*row).margin for row in np.eye(len(Forecast._fields))])
VARIANTS = (
    {"take": "free", "bonus": "whole_hand"},
    {"take": "meld", "bonus": "last_card"},
    {"take": "play", "bonus": "none"},
    {"take": "free", "bonus": "last_card", "min_escalera": 4},
)


def play_hand(preset, sizes, network, seed, noise):
    """For each seat that `hard` played, the features of its choices and how the hand ended."""
    dice = random.Random(seed)
    rules = PRESETS[preset]
    if dice.random() < 0.08:
        rules = with_options(rules, dice.choice(VARIANTS))
    seats = dice.choices(sizes, [SEAT_SHARES[size] for size in sizes])[0]
    levels = ["hard", *dice.choices(("easy", "normal", "hard"), (35, 45, 20), k=seats - 1)]
    chosen = {seat: [] for seat, level in enumerate(levels) if level == "hard"}
    game = new_game(rules, seats, seed.encode())
    while not game.result:
        seat = game.turn
        view = view_of(game, seat)
        if seat in chosen:
            situation = Situation(rules, view, Memory(view, game.log))
            found = hard.choices(situation, network, lambda forecast: forecast.margin)
            # Noise explores, and a rare large dose reaches what the network wrongly shuns.
            spread = noise * (10 if dice.random() < 0.02 else 1)
            choice = max(found, key=lambda choice: choice.worth + dice.gauss(0, spread))
            chosen[seat].append(choice.features)
            moves = choice.turn.moves
        else:
            moves = (choose(levels[seat], rules, view, game.log),)
        for move in moves:
            game = apply(game, seat, move)
    return [(rows, outcome(game.result, seat)) for seat, rows in chosen.items() if rows]


def outcome(result, seat):
    own = result.points[seat]
    rivals = (sum(result.points) - own) / (len(result.points) - 1)
    if result.went_out == seat:
        return Forecast(own == BONUS, own != BONUS, rivals, 0, 0)
    return Forecast(0, 0, 0, own - rivals, own)


class FirstGuess:
    """Stands in for the network until there are hands to learn from."""

    def forecast(self, features):
        return Forecast(0, 0, 0, 0, 0)


def play_hands(preset, sizes, layers, seeds, noise):
    """The features of all choices, and for each hand its number of choices and its ending."""
    network = Network(layers) if layers else FirstGuess()
    hands = [hand for seed in seeds for hand in play_hand(preset, sizes, network, seed, noise)]
    features = np.array([row for rows, _ in hands for row in rows], dtype=np.float32)
    lengths = np.array([len(rows) for rows, _ in hands])
    return features, lengths, np.array([ending for _, ending in hands], dtype=np.float32)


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
        self.matrices = [matrix.astype(np.float32) for matrix in matrices]
        self.average = [matrix.copy() for matrix in self.matrices]
        self.momentum = [np.zeros_like(matrix) for matrix in self.matrices]
        self.energy = [np.full_like(matrix, 1e-3) for matrix in self.matrices]

    def layers(self):
        matrices = [*self.average[:-1], self.average[-1] * self.units]
        return [matrix.T.astype(float).round(4).tolist() for matrix in matrices]

    def targets(self, features, lengths, endings):
        """λ-returns, worked back from the end of every hand at once."""
        forecasts = activations(self.average, features)[-1]
        targets = np.empty_like(forecasts)
        last = lengths.cumsum() - 1
        targets[last] = endings / self.units
        for back in range(1, lengths.max()):
            rows = last[lengths > back] - back
            targets[rows] = TRACE * targets[rows + 1] + (1 - TRACE) * forecasts[rows + 1]
        return targets

    def fit(self, features, targets, steps, rate):
        margin = (MARGIN * self.units / self.units[-1]).astype(np.float32)
        for _ in range(steps):
            rows = self.dice.integers(len(features), size=BATCH)
            *inputs, outputs = activations(self.matrices, features[rows])
            error = (outputs - targets[rows]) / BATCH
            slope = error + np.outer(error @ margin, margin)
            for index in reversed(range(len(inputs))):
                matrix = self.matrices[index]
                gradient = np.vstack((slope.sum(0), inputs[index].T @ slope))
                slope = slope @ matrix[1:].T * (inputs[index] > 0)
                self.momentum[index] += 0.1 * (gradient - self.momentum[index])
                self.energy[index] += 0.005 * (gradient**2 - self.energy[index])
                step = self.momentum[index] / (np.sqrt(self.energy[index]) + 1e-6)
                matrix -= rate * (step + 0.05 * matrix)
                self.average[index] += 0.005 * (matrix - self.average[index])


def activations(matrices, features):
    values = [features]
    for matrix in matrices:
        sums = values[-1] @ matrix[1:] + matrix[0]
        values.append(sums if matrix is matrices[-1] else np.maximum(sums, 0))
    return values


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--hands", type=int, default=1000, help="in a round")
    parser.add_argument("--seats", type=int, nargs="+", choices=SEAT_SHARES, default=[*SEAT_SHARES])
    parser.add_argument("--noise", type=float, default=0.15, help="in points")
    parser.add_argument("--rate", type=float, default=0.002, help="falls to a quarter of this")
    parser.add_argument("--seed", default="")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()

    layers = json.loads(args.weights.read_text()) if args.weights.exists() else None
    learner, kept = None, deque(maxlen=ROUNDS_KEPT)
    with ProcessPoolExecutor(args.jobs) as pool:
        for number in range(args.rounds):
            seeds = [f"tune {args.seed} {number} {hand}" for hand in range(args.hands)]
            # Shares that keep the seeds in order give the same weights for any number of jobs.
            shares = np.array_split(seeds, args.jobs)
            jobs = [
                pool.submit(play_hands, args.preset, args.seats, layers, share.tolist(), args.noise)
                for share in shares
            ]
            kept.append(joined(job.result() for job in jobs))
            features, lengths, endings = joined(kept)
            units = UNITS[PRESETS[args.preset].number_cards]
            learner = learner or Learner(units, features.shape[1], layers)
            rate = args.rate * (1 - 0.75 * number / args.rounds)
            for _ in range(2):
                targets = learner.targets(features, lengths, endings)
                learner.fit(features, targets, min(800, len(features) // 100), rate)
            layers = learner.layers()
            args.weights.write_text(json.dumps(layers, separators=(",", ":")) + "\n")
            print(f"round {number}: margin {(kept[-1][2] @ MARGIN).mean():+.2f}", flush=True)


def joined(batches):
    return tuple(map(np.concatenate, zip(*batches, strict=True)))


if __name__ == "__main__":
    main()
