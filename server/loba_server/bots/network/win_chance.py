"""What a forecast for the hand is worth in the game: the chance of winning it."""

from math import exp, sqrt

from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.network.forecast import BONUS, Forecast
from loba_server.bots.search.endings import comeback_total

# By what number cards cost: how far one hand swings a lead, and how fast a total rises.
SWING = {"zero": 13, "face": 26}
PACE = {"zero": 3, "face": 11}
LEFT_IN_HAND = {"zero": 4, "face": 24}
BONUS_SHARE = {"last_card": 0.55, "whole_hand": 0.3, "none": 0}  # of the hands that are won
LOGISTIC_PER_SD = 1.7  # fits the logistic curve to the normal one
COMEBACK_WORTH = 0.7
POINT_WORTH = 0.0005  # keeps the play sound where the game looks decided


class WinChance:
    _POINT_VARIANCE = 10  # points come in lumps of about ten

    def __init__(self, rules: Rules, view: View) -> None:
        self._rules = rules
        self._own = view.scores[view.turn]
        others = [seat for seat, out in enumerate(view.out) if not out and seat != view.turn]
        self._rivals = [view.scores[seat] for seat in others]
        self._hands_left = max(0, rules.max_hands - view.hand_no) if rules.max_hands else 100
        self._comeback = comeback_total(rules, view)

    def worth(self, forecast: Forecast) -> float:
        return self.chance(forecast) + POINT_WORTH * forecast.margin

    def at_the_deal(self) -> float:
        """Going by the totals alone."""
        won, points = 1 / (1 + len(self._rivals)), LEFT_IN_HAND[self._rules.number_cards]
        share = BONUS_SHARE[self._rules.bonus]
        bonus = won * share
        loss = (points - share * BONUS) / len(self._rivals)  # one of the rivals goes out
        return self.chance(
            Forecast(bonus, won - bonus, won * points, (1 - won) * loss, (1 - won) * points)
        )

    def chance(self, forecast: Forecast) -> float:
        won = forecast.bonus + forecast.plain
        if won != 1:  # the network's chances can stray out of range
            won = min(0.99, max(0.01, won))
        gain = forecast.gain / won
        with_bonus = self._chance(-self._rules.bonus_points, gain)
        without_bonus = self._chance(0, gain)
        chance = forecast.bonus * with_bonus + (won - forecast.bonus) * without_bonus
        if lost := 1 - won:
            points = forecast.points / lost
            chance += lost * self._chance(points, points - forecast.loss / lost)
        return chance

    def _chance(self, points: float, rival_points: float) -> float:
        """Of winning the game, after a hand that adds about these points."""
        rules = self._rules
        own, rivals = self._own + points, [total + rival_points for total in self._rivals]
        own_variance = 4 + self._POINT_VARIANCE * max(0, points)
        rival_variance = 4 + self._POINT_VARIANCE * max(0, rival_points)
        room = max(0, rules.limit - max(own, min(rivals)))
        hands = min(self._hands_left, 0.5 + room / PACE[rules.number_cards])
        variance = own_variance + rival_variance + hands * SWING[rules.number_cards] ** 2
        in_play = [(total, self._survives(total, rival_variance)) for total in rivals]

        def from_total(start: float) -> float:
            return 1 / (1 + sum(_odds(start - total, variance) * alive for total, alive in in_play))

        survives = self._survives(own, own_variance)
        chance = survives * from_total(own)
        if self._comeback is not None:
            # A re-entry is never sought, even from 0: it costs a stake, and they run out.
            chance += (1 - survives) * COMEBACK_WORTH * from_total(max(self._comeback, self._own))
        return chance

    def _survives(self, total: float, variance: float) -> float:
        return 1 / (1 + _odds(total + 0.5 - self._rules.limit, variance))


def _odds(excess: float, variance: float) -> float:
    return exp(min(50, LOGISTIC_PER_SD * excess / sqrt(variance)))
