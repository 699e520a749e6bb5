"""The chance of winning where number cards cost nothing, so that totals move in tens.

Three lost hands in four then cost 0, and ties are common. The bots' smooth curve is quicker, but it
is over ten points off in a last hand.
"""

from loba_server.bots.network.forecast import BONUS, Forecast
from loba_server.bots.network.win_chance import WinChance

# Whoever trails in the last hand holds out for the bonus. A forecast knows nothing of the totals.
_TRAILERS_BONUS_SHARE = 0.9
_MOST_TENS = 6


class ChanceInTens(WinChance):
    _POINT_VARIANCE = 0

    def chance(self, forecast: Forecast) -> float:
        won = forecast.bonus + forecast.plain
        if won != 1 and self._must_catch_up(self._own, min(self._rivals)):
            bonus = max(forecast.bonus, _TRAILERS_BONUS_SHARE * won)
            forecast = forecast._replace(bonus=bonus, plain=won - bonus)
        return super().chance(forecast)

    def _chance(self, points: float, rival_points: float) -> float:
        theirs = _tens(rival_points)
        if (bonus := min(1, rival_points / BONUS)) > 0:
            if self._must_catch_up(min(self._rivals), self._own):
                bonus = max(bonus, _TRAILERS_BONUS_SHARE)
            theirs = [(-self._rules.bonus_points, bonus), (0, 1 - bonus)]
        after = super()._chance
        return sum(
            own_share * rival_share * after(own, rival)
            for own, own_share in _tens(points)
            for rival, rival_share in theirs
        )

    def _must_catch_up(self, total: int, other: int) -> bool:
        return self._rules.bonus == "last_card" and not self._hands_left and total > other


def _tens(mean: float) -> list[tuple[float, float]]:
    """Points, and how often. Each further ten is rarer by the same factor."""
    if mean <= 0:
        return [(mean, 1)]
    more = mean / (10 + mean)
    fewer = [(10.0 * tens, (1 - more) * more**tens) for tens in range(_MOST_TENS)]
    return [*fewer, (10 * _MOST_TENS + mean, more**_MOST_TENS)]
