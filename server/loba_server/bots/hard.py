"""`hard` forecasts the end of the hand after each way to play the turn, and takes the best."""

from collections.abc import Callable
from typing import NamedTuple

from loba_common.cards import JOKER
from loba_common.events import Events
from loba_common.rules import Rules
from loba_common.scoring import hand_points
from loba_common.view import View
from loba_server.bots.endings import earns_bonus
from loba_server.bots.features import Position, Situation
from loba_server.bots.memory import Memory
from loba_server.bots.network import Forecast, Network, tuned_network
from loba_server.bots.pairs import partners, throwable
from loba_server.bots.planner import Plan, Turn, fitting, from_stock, plans, table_after, way_out
from loba_server.bots.win_chance import WinChance

PLANS_WEIGHED = 10
THROWS_RETRIED = 3


class Choice(NamedTuple):
    turn: Turn
    features: tuple[float, ...]
    worth: float


def turn(rules: Rules, view: View, log: Events) -> Turn:
    situation, network = (
        Situation(rules, view, Memory(view, log)),
        tuned_network(rules.number_cards),
    )
    found = choices(situation, network, WinChance(rules, view).worth)
    return max(found, key=lambda choice: choice.worth).turn


def choices(
    situation: Situation, network: Network, worth: Callable[[Forecast], float]
) -> list[Choice]:
    """The turns that deserve a look, each with what its forecast is worth."""
    rules, view = situation.rules, situation.view
    found: list[Choice] = []

    def weigh(turn: Turn, position: tuple[float, ...]) -> None:
        features = situation.features + position
        found.append(Choice(turn, features, worth(network.forecast(features))))

    options = plans(rules, view)
    if out := way_out(options):
        features = situation.features + Position(situation, (), view.melds).gone_out()
        bonus = earns_bonus(rules, view, situation.memory, by_play=not out.throw)
        gain = max(0.0, network.forecast(features).gain)
        found.append(Choice(out, features, worth(Forecast(bonus, not bonus, gain, 0, 0))))
        if bonus:
            return found
    taken = situation.memory.taken
    if view.phase == "draw":
        taken = view.discard
        weigh(from_stock(view), Position(situation, view.hand, view.melds).before_draw())
        if not any(_uses_discard(situation, plan) for plan in options):
            return found

    for index, plan in enumerate(_shortlist(rules, options)):
        throws = list(throwable(plan.hand))
        # Throwing back the card just taken gains nothing, and could go on for ever.
        if taken and taken in throws and (len(throws) > 1 or view.phase == "draw"):
            throws.remove(taken)
        if index > 1:
            ranked = (choice.turn.throw for choice in sorted(found, key=lambda c: -c.worth))
            proven = [card for card in dict.fromkeys(ranked) if card and card in throws]
            throws = proven[:THROWS_RETRIED] or throws
        position = Position(situation, plan.hand, table_after(rules, view, plan))
        for card in throws:
            weigh(Turn(plan, card), position.after_throwing(card))
    return found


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
