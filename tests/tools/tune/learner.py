"""The network as numpy's matrices, and how it is fitted."""

from itertools import pairwise

import numpy as np

from loba_server.bots.network.forecast import Forecast
from tests.tools.tune.hands import HIDDEN_FACTS

WIDTHS = (96, 32)
OUTPUTS = len(Forecast._fields)
MARGIN = np.float32([Forecast(*row).margin for row in np.eye(OUTPUTS)])
TRACE = 0.55  # the λ of TD(λ)
BATCH = 256
# Against an error in one forecast: one in the gap between two, and one about the hidden cards.
FORK_WEIGHT, HIDDEN_WEIGHT = 3, 0.3
DECAY = 0.05


def activations(matrices, features):
    values = [np.float32(features)]
    for matrix in matrices:
        sums = values[-1] @ matrix[1:] + matrix[0]
        values.append(sums if matrix is matrices[-1] else np.maximum(sums, 0))
    return values


class FastNetwork:
    """The bots' `Network`. With no layers yet, it forecasts nothing."""

    def __init__(self, layers):
        self.matrices = [np.float32(layer).T.copy() for layer in layers]

    def forecasts(self, positions):
        if not self.matrices or not positions:
            return [Forecast(0, 0, 0, 0, 0)] * len(positions)
        return list(map(Forecast._make, activations(self.matrices, positions)[-1].tolist()))


class Learner:
    """Fitted by Adam. Its running average is what plays, and has no need of the hidden outputs."""

    def __init__(self, unit, inputs):
        self.units = np.float32([1, 1, unit, unit, unit])
        self.dice = np.random.default_rng(0)
        sizes = pairwise((inputs, *WIDTHS, OUTPUTS + HIDDEN_FACTS))
        self.matrices = [np.float32(self.dice.normal(0, a**-0.5, (a + 1, b))) for a, b in sizes]
        self.matrices[-1] *= 0.1
        self.average = [matrix.copy() for matrix in self.matrices]
        self.momentum = [np.zeros_like(matrix) for matrix in self.matrices]
        self.energy = [np.full_like(matrix, 1e-3) for matrix in self.matrices]

    def layers(self):
        matrices = [*self.average[:-1], self.average[-1][:, :OUTPUTS] * self.units]
        return [matrix.T.astype(float).round(4).tolist() for matrix in matrices]

    def values(self, lessons):
        parts = np.array_split(lessons.features, len(lessons.features) // 2048 + 1)
        said = np.concatenate([activations(self.average, part)[-1][:, :OUTPUTS] for part in parts])
        return np.where(np.isnan(lessons.endings), said, lessons.endings / self.units)

    def fit(self, lessons, steps, rate, smoothing):
        values, follows = self.values(lessons), lessons.follows
        targets = values
        for _ in range(7):  # λ-returns, as far as they matter
            targets = (TRACE * targets + (1 - TRACE) * values)[follows]
        choices = np.flatnonzero(follows != np.arange(len(follows)))
        margin = MARGIN * self.units / self.units[-1]
        for _ in range(steps):
            ours, ours_next, other, other_next = self.dice.choice(lessons.forks, BATCH).T
            rows = np.concatenate((ours, other, self.dice.choice(choices, BATCH)))
            *inputs, outputs = activations(self.matrices, lessons.features[rows])
            said, hidden = np.hsplit(outputs, [OUTPUTS])
            error = said - targets[rows]
            gap = said[:BATCH] - said[BATCH:-BATCH] - (values[ours_next] - values[other_next])
            error[:-BATCH] += FORK_WEIGHT * np.vstack((gap, -gap))
            error += np.outer(error @ margin, margin)  # which is what decides a move
            missed = HIDDEN_WEIGHT * np.nan_to_num(hidden - lessons.hidden[rows])
            self._descend(inputs, np.hstack((error, missed)) / len(rows), rate, smoothing)

    def _descend(self, inputs, slope, rate, smoothing):
        for index in reversed(range(len(inputs))):
            matrix = self.matrices[index]
            gradient = np.vstack((slope.sum(0), inputs[index].T @ slope))
            if index:
                slope = slope @ matrix[1:].T * (inputs[index] > 0)
            self.momentum[index] += 0.1 * (gradient - self.momentum[index])
            self.energy[index] += 0.005 * (gradient**2 - self.energy[index])
            step = self.momentum[index] / (np.sqrt(self.energy[index]) + 1e-6)
            matrix -= rate * (step + DECAY * matrix)
            self.average[index] += smoothing * (matrix - self.average[index])
