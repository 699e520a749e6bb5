"""How much worse one choice is than another, and whether that is enough to matter."""

from math import exp, sqrt
from typing import NamedTuple

from loba_common.rules import OPTIONS, PRESETS, Rules
from loba_server.bots.levels.hard import Candidate
from loba_server.bots.network.win_chance import LOGISTIC_PER_SD, POINT_WORTH, SWING

# What makes a size of 1: these points, by what number cards cost, or this much of the game.
POINTS = {"zero": 1.0, "face": 2.0}
CHANCE = 0.04
CLOSE_CALL, BIG = 0.35, 2.0
ACCURACY_SCALE = 0.6

_TRAINED_ON = {rules.number_cards: rules for rules in (PRESETS["basic"], PRESETS["argentina"])}
# The network never sees these, or sees them only through the plays that they allow.
_HARMLESS = (
    *("limit", "max_hands", "stake", "reentry", "reentry_score", "max_reentries"),
    *("ace", "end_joker", "pierna_suits", "leader", "ending", "joker_upcard", "jokers_touch"),
)


class Cost(NamedTuple):
    points: float  # of the lead that the hand is expected to bring
    chance: float  # of winning the game
    size: float

    @property
    def close(self) -> bool:
        return self.size < CLOSE_CALL

    @property
    def accuracy(self) -> float:
        return exp(-max(0, self.size - CLOSE_CALL) / ACCURACY_SCALE)


def cost(rules: Rules, best: Candidate, other: Candidate) -> Cost:
    """Points count beside the chance, or nothing would be wrong in a game that looks decided."""
    if other.worth >= best.worth:
        return Cost(0, 0, 0)
    lead = best.forecast.margin - other.forecast.margin
    points, chance = max(0, lead), max(0, best.worth - other.worth - POINT_WORTH * lead)
    return Cost(points, chance, max(points / POINTS[rules.number_cards], chance / CHANCE))


def odds_lost(rules: Rules, lost: Cost, hands: int) -> float:
    """The log of the odds of winning that it would cost in a level game of so many hands.

    The chance alone would excuse whatever is thrown away once the game looks decided.
    """
    by_points = LOGISTIC_PER_SD * lost.points / (SWING[rules.number_cards] * sqrt(hands))
    return max(by_points, 4 * lost.chance)


def unfamiliar(rules: Rules) -> tuple[str, ...]:
    """The options in which the rules are far from those that their network was trained on."""

    def is_far(here: int | str, there: int | str) -> bool:
        if isinstance(here, int) and isinstance(there, int) and there >= 10:
            return abs(here - there) > 5  # points
        return here != there

    known = _TRAINED_ON[rules.number_cards]
    changed = (name for name in OPTIONS if is_far(getattr(rules, name), getattr(known, name)))
    return tuple(name for name in changed if name not in _HARMLESS)
