"""`normal` plans the whole turn, counts the cards seen, and weighs chances against points."""

from loba_common.cards import JOKER, Card, Cards, without
from loba_common.events import Events
from loba_common.rules import Rules
from loba_common.scoring import card_points
from loba_common.view import View
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.pairs import partner_mask, throwable, wanted_by
from loba_server.bots.search.planner import Plan, Turn, from_stock, plans, way_out

CARD_BURDEN = 8  # in points: even a card that costs nothing keeps its holder from going out
DRAWS_AHEAD = 4
PARTNER_WORTH = 0.1  # of a card that completes a meld
STOCK_WORTH = 4  # in points: what an unknown card is expected to bring
PLANS_WEIGHED = 4


def turn(rules: Rules, view: View, log: Events) -> Turn:
    options = plans(rules, view)
    if out := way_out(options):
        return out
    if not options:
        return from_stock(view)
    memory = Memory(view, log)

    def burden(choice: tuple[Plan, Card]) -> float:
        plan, card = choice
        return _burden(rules, memory, without(plan.hand, (card,)))

    choices = [(plan, card) for plan in options[:PLANS_WEIGHED] for card in throwable(plan.hand)]
    plan, card = best = min(choices, key=burden)
    if view.phase == "draw":
        takes_to_play = view.discard is not None and (
            plan.hand.count(view.discard) <= view.hand.count(view.discard)
        )
        improves = burden(best) < _burden(rules, memory, view.hand) - STOCK_WORTH
        if not takes_to_play and (card == view.discard or not improves):
            return from_stock(view)
    return Turn(plan, card)


def _burden(rules: Rules, memory: Memory, hand: Cards) -> float:
    """The points at risk in a hand, each card's less its chance of getting into a meld."""
    total = 0.0
    for index, card in enumerate(hand):
        if card == JOKER:
            continue
        outs = PARTNER_WORTH * memory.live(partner_mask(rules, card))
        # One meld does not take both twins.
        if card not in hand[:index]:
            outs += memory.live(wanted_by(rules, card, hand))
        stuck = max(0.0, 1 - outs / memory.unseen_count) ** DRAWS_AHEAD
        total += (CARD_BURDEN + card_points(rules, card)) * stuck
    return total
