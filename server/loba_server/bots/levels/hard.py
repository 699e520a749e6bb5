"""`hard` forecasts the end of the hand after each way to play the turn, and takes the best."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from loba_common.cards import JOKER, Card
from loba_common.events import Events
from loba_common.rules import Rules
from loba_common.scoring import hand_points
from loba_common.view import View
from loba_server.bots.network.features import Position
from loba_server.bots.network.forecast import Forecast, Network, tuned_network
from loba_server.bots.network.situation import Situation
from loba_server.bots.network.win_chance import WinChance
from loba_server.bots.search.endings import earns_bonus
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.pairs import partners, throwable
from loba_server.bots.search.planner import (
    Plan,
    Turn,
    fitting,
    from_stock,
    plans,
    table_after,
    way_out,
)

PLANS_WEIGHED = 10
THROWS_RETRIED = 3
PLANS_REVIEWED = 40


class Candidate(NamedTuple):
    turn: Turn
    features: tuple[float, ...]
    forecast: Forecast
    worth: float


class TurnJudge:
    """Weighs the turns that are open in one situation."""

    def __init__(
        self, situation: Situation, network: Network, worth: Callable[[Forecast], float]
    ) -> None:
        self.situation, self._network, self._worth = situation, network, worth

    def choices(self) -> list[Candidate]:
        """The turns that deserve a look, best first."""
        situation, view = self.situation, self.situation.view
        options, found = plans(situation.rules, view), []
        if out := way_out(options):
            found.append(self.going_out(out))
            if found[0].forecast.bonus:
                return found
        if view.phase == "draw":
            found.append(self.drawing())
            if not any(_uses_discard(situation, plan) for plan in options):
                options = []
        for index, plan in enumerate(_shortlist(situation.rules, options)):
            throws = self._throws(plan)
            if index > 1:
                ranked = dict.fromkeys(choice.turn.throw for choice in found)
                proven = [card for card in ranked if card and card in throws]
                throws = proven[:THROWS_RETRIED] or throws
            found += self.throwing(plan, throws)
            found.sort(key=lambda choice: -choice.worth)
        return sorted(found, key=lambda choice: -choice.worth)

    def every_choice(self) -> Iterator[Candidate]:
        """Also those that deserve no look, up to a limit."""
        rules, view = self.situation.rules, self.situation.view
        if view.phase == "draw":
            yield self.drawing()
        for plan in plans(rules, view)[:PLANS_REVIEWED]:
            if plan.goes_out:
                yield self.going_out(Turn(plan, *plan.hand))
            else:
                yield from self.throwing(plan, throwable(plan.hand))

    def weigh(self, turn: Turn) -> Candidate:
        if turn.goes_out:
            return self.going_out(turn)
        return self.throwing(turn.plan, [turn.throw])[0] if turn.throw else self.drawing()

    def drawing(self) -> Candidate:
        view = self.situation.view
        position = Position(self.situation, view.hand, view.melds)
        return self._weighed({from_stock(view): position.before_draw()})[0]

    def throwing(self, plan: Plan, cards: Iterable[Card]) -> list[Candidate]:
        table = table_after(self.situation.rules, self.situation.view, plan)
        position = Position(self.situation, plan.hand, table)
        return self._weighed({Turn(plan, card): position.after_throwing(card) for card in cards})

    def going_out(self, turn: Turn) -> Candidate:
        situation, view = self.situation, self.situation.view
        features = situation.features + Position(situation, (), view.melds).gone_out()
        bonus = earns_bonus(situation.rules, view, situation.memory, by_play=not turn.throw)
        gain = max(0.0, self._network.forecasts([features])[0].gain)
        forecast = Forecast(bonus, not bonus, gain, 0, 0)
        return Candidate(turn, features, forecast, self._worth(forecast))

    def _weighed(self, positions: dict[Turn, tuple[float, ...]]) -> list[Candidate]:
        rows = [self.situation.features + position for position in positions.values()]
        forecasts = self._network.forecasts(rows)
        return list(map(Candidate, positions, rows, forecasts, map(self._worth, forecasts)))

    def _throws(self, plan: Plan) -> list[Card]:
        view, throws = self.situation.view, list(throwable(plan.hand))
        taken = view.discard if view.phase == "draw" else self.situation.memory.taken
        # Throwing back the card just taken gains nothing, and could go on for ever.
        if taken and taken in throws and (len(throws) > 1 or view.phase == "draw"):
            throws.remove(taken)
        return throws


def judge(rules: Rules, view: View, log: Events) -> TurnJudge:
    """Those that weigh a turn by the chance of winning the game."""
    situation = Situation(rules, view, Memory(view, log))
    return TurnJudge(situation, tuned_network(rules.number_cards), WinChance(rules, view).worth)


def turn(rules: Rules, view: View, log: Events) -> Turn:
    return judge(rules, view, log).choices()[0].turn


def _shortlist(rules: Rules, options: list[Plan]) -> list[Plan]:
    """Playing the most and the least come first, then the plans that keep the fewest points."""
    staying = [plan for plan in options if not plan.goes_out]
    between = sorted(staying[1:-1], key=lambda plan: hand_points(rules, plan.hand))
    return [*staying[:1], *staying[1:][-1:], *between][:PLANS_WEIGHED]


def _uses_discard(situation: Situation, plan: Plan) -> bool:
    card, hand = situation.view.discard, situation.view.hand
    return card is not None and (
        card == JOKER
        or JOKER in hand
        or plan.hand.count(card) <= hand.count(card)
        or not partners(situation.rules, card).isdisjoint(hand)
        or (situation.view.has_melded and card in fitting(situation.rules, situation.view.melds))
    )
