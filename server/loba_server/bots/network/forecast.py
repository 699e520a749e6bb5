"""The small neural network that forecasts how a hand will end."""

from collections.abc import Sequence
from functools import cache
from math import dist, hypot
from pathlib import Path
from typing import NamedTuple, TypeAlias

from msgspec import json

from loba_common.rules import Rules

BONUS = -Rules().bonus_points  # as in the games that it was trained on
# For each unit, its bias and then its weights.
Layer: TypeAlias = Sequence[Sequence[float]]


class Forecast(NamedTuple):
    """Expectations over all endings: each of the last three is zero in the other case."""

    bonus: float  # the chance of going out with the bonus
    plain: float  # the chance of going out without it
    gain: float  # on going out, the points of the average rival
    loss: float  # on not going out, one's points less the average rival's
    points: float  # on not going out, one's points

    @property
    def margin(self) -> float:
        """By how many points the hand is expected to better the average rival."""
        return self.gain - self.loss - BONUS * self.bonus


class Network:
    """Rectified layers and a linear last one."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._layers = [
            [(2 * bias + hypot(*weights) ** 2, tuple(weights)) for bias, *weights in layer]
            for layer in layers
        ]

    def forecasts(self, positions: Sequence[Sequence[float]]) -> list[Forecast]:
        return [self._forecast(features) for features in positions]

    def _forecast(self, features: Sequence[float]) -> Forecast:
        values = tuple(map(float, features))
        for layer in self._layers:
            # 2 w·x = |w|² + |x|² − |w − x|², and `dist` is far faster than a sum of products.
            square = hypot(*values) ** 2
            sums = [(at + square - (gap := dist(w, values)) * gap) / 2 for at, w in layer]
            values = tuple([total if total > 0 else 0.0 for total in sums])
        return Forecast(*sums)


@cache
def tuned_network(number_cards: str) -> Network:
    """What number cards cost changes the game so much that each way has its own network."""
    weights = Path(__file__).parent / "weights" / f"{number_cards}.json"
    return Network(json.decode(weights.read_bytes()))
