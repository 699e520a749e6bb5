"""Each seat's chance of winning, through a game between equals."""

from msgspec.structs import replace

from loba_common.state import Game
from loba_common.view import view_of
from loba_server.bots.network.forecast import Forecast
from loba_server.bots.network.win_chance import WinChance

# All see the same table, so their forecasts partly repeat each other.
TRUST = 0.7
# By what number cards cost, the power that the odds are raised to. Each gave the least log loss in
# the games of `coach_figures calibration` (900 and 1,200), on seeds that start with `tune`.
BOLDNESS = {"zero": 0.95, "face": 0.95}
_LEAST = 0.001


class ChanceChart:
    """The totals give the odds at the deal, and each seat's own forecast then shifts its odds."""

    def __init__(self, seats: int) -> None:
        self.hand_no = 0
        self.moments: list[tuple[int, list[float]]] = []
        self._at_deal = [0.0] * seats
        self._weights = [0.0] * seats
        self._boldness = 1.0

    def deal(self, game: Game) -> None:
        self.hand_no, self._boldness = game.hand_no, BOLDNESS[game.rules.number_cards]
        self._at_deal = [0.0] * len(self._weights)
        for seat in game.seats_in:
            view = replace(view_of(game, None), turn=seat)
            self._at_deal[seat] = _bounded(WinChance(game.rules, view).at_the_deal())
        self._weights = self._at_deal.copy()
        self._note()

    def follow(self, game: Game, forecast: Forecast) -> None:
        before = self._at_deal[game.turn]
        now = _bounded(WinChance(game.rules, view_of(game, game.turn)).chance(forecast))
        self._weights[game.turn] = before * (now / (1 - now) * (1 - before) / before) ** TRUST
        self._note()

    def finish(self, game: Game) -> None:
        self.hand_no = game.hand_no
        self._weights = [float(seat in game.winners) for seat in range(len(self._weights))]
        self._note()

    def start(self, seat: int) -> float:
        return next((chances[seat] for _, chances in self.moments if chances[seat]), 0)

    def _note(self) -> None:
        total = sum(odds := [weight**self._boldness for weight in self._weights])
        self.moments.append((self.hand_no, [each / total for each in odds]))


def _bounded(chance: float) -> float:
    return min(1 - _LEAST, max(_LEAST, chance))
