"""`sharp` judges as `hard` does, with a person's failings: it forgets, and it cannot wait."""

from loba_common.events import Events
from loba_common.plays import melds_in
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.levels.hard import TurnJudge
from loba_server.bots.network.forecast import tuned_network
from loba_server.bots.network.situation import Situation
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.planner import Turn, plans, way_out

CARDS_REMEMBERED = 3
# It waits for the bonus only while no rival is down to this many cards.
NERVOUS_AT = 1


def turn(rules: Rules, view: View, log: Events) -> Turn:
    memory = Memory(view, log, span=CARDS_REMEMBERED)
    situation = Situation(rules, view, memory)
    nervous = any(view.counts[seat] <= NERVOUS_AT for seat in situation.rivals)
    if nervous and (out := way_out(plans(rules, view))):
        return out
    # It plays each hand for its points, whatever the score.
    judge = TurnJudge(
        situation, tuned_network(rules.number_cards), lambda forecast: forecast.margin
    )
    choices = judge.choices()
    if view.phase == "play" and not choices[0].turn.goes_out:
        # A meld goes to the table, though holding it back may be better.
        staying = (each for each in choices if not each.turn.goes_out)
        choices = [each for each in staying if not melds_in(rules, each.turn.plan.hand)] or choices
    return choices[0].turn
