"""Each seat's chance of winning, through a game between equals."""

from typing import NamedTuple

from msgspec.structs import replace

from loba_common.rules import Rules
from loba_common.state import Game
from loba_common.view import view_of
from loba_server.bots.coach.chance_in_tens import ChanceInTens
from loba_server.bots.network.forecast import Forecast
from loba_server.bots.network.win_chance import WinChance


class _Fit(NamedTuple):
    model: type[WinChance]
    trust: float  # in each seat's forecast, which partly repeats the others'
    boldness: float  # the power that the odds are raised to


# By what number cards cost. Fitted by log loss in the games of `coach_figures calibration` (2,972
# and 1,200), on seeds that start with `tune`.
_FITS = {"zero": _Fit(ChanceInTens, 1.15, 1), "face": _Fit(WinChance, 0.7, 0.95)}
_LEAST = 0.001


class ChanceChart:
    """The totals give the odds at the deal, and each seat's own forecast then shifts its odds."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self.hand_no = 0
        self.moments: list[tuple[int, list[float]]] = []
        self._at_deal = [0.0] * seats
        self._weights = [0.0] * seats
        self._fit = _FITS[rules.number_cards]

    def deal(self, game: Game) -> None:
        self.hand_no = game.hand_no
        self._at_deal = [0.0] * len(self._weights)
        for seat in game.seats_in:
            view = replace(view_of(game, None), turn=seat)
            self._at_deal[seat] = _bounded(self._fit.model(game.rules, view).at_the_deal())
        self._weights = self._at_deal.copy()
        self._note()

    def follow(self, game: Game, forecast: Forecast) -> None:
        before = self._at_deal[game.turn]
        now = _bounded(self._fit.model(game.rules, view_of(game, game.turn)).chance(forecast))
        shift = now / (1 - now) * (1 - before) / before
        self._weights[game.turn] = before * shift**self._fit.trust
        self._note()

    def finish(self, game: Game) -> None:
        self.hand_no = game.hand_no
        self._weights = [float(seat in game.winners) for seat in range(len(self._weights))]
        self._note()

    def start(self, seat: int) -> float:
        return next((chances[seat] for _, chances in self.moments if chances[seat]), 0)

    def _note(self) -> None:
        total = sum(odds := [weight**self._fit.boldness for weight in self._weights])
        self.moments.append((self.hand_no, [each / total for each in odds]))


def _bounded(chance: float) -> float:
    return min(1 - _LEAST, max(_LEAST, chance))
