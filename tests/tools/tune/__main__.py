"""python -m tests.tools.tune argentina face.json --rounds 30

Its seeds all start with `tune`, which the arena's never do.
"""

import argparse
import json
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import trange

from loba_common import PRESETS
from tests.tools.tune.hands import UNITS, Hand, joined
from tests.tools.tune.learner import FastNetwork, Learner

FIRST_ROUNDS = 5  # short ones, against weak rivals
SHARE_KEPT = 0.75  # of the rounds so far: the first were played worst
RATE = 0.002  # halved by round 40


def play(preset, layers, beginner, seeds):
    network = FastNetwork(layers)
    hands = [Hand(preset, network, str(seed), beginner) for seed in seeds]
    return joined([lessons for hand in hands if (lessons := hand.lessons())])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=("basic", "argentina"))
    parser.add_argument("weights", type=Path, help="written after each round")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--hands", type=int, default=1000, help="in a round, after the first few")
    parser.add_argument("--seed", default="")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()

    layers, learner, kept = [], None, deque()
    with ProcessPoolExecutor(args.jobs) as pool:
        # Nothing depends on `--rounds`, so a run that is stopped equals a shorter one.
        for number in trange(args.rounds):
            hands = round(args.hands * min(1, (1 + number) / 20))
            seeds = [f"tune {args.seed} {number} {hand}" for hand in range(hands)]
            # Shares that keep the seeds in order give the same weights for any number of jobs.
            job = partial(play, args.preset, layers, number < FIRST_ROUNDS)
            kept += [joined(list(pool.map(job, np.array_split(seeds, args.jobs))))]
            if len(kept) > 1 + SHARE_KEPT * number:
                kept.popleft()
            lessons = joined(kept)
            unit = UNITS[PRESETS[args.preset].number_cards]
            learner = learner or Learner(unit, lessons.features.shape[1])
            rate, smoothing = RATE / (1 + number / 40), max(0.0005, 0.02 / (1 + number / 3))
            for _ in range(3 if number < 30 else 1):
                learner.fit(lessons, min(4000, len(lessons.features) // 300), rate, smoothing)
            layers = learner.layers()
            args.weights.write_text(json.dumps(layers, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
