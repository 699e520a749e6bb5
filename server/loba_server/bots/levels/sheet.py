"""Play and advice under `turn = sheet`. No card is ever drawn, so counting replaces the network."""

from collections.abc import Iterator

from loba_common.advice import Level
from loba_common.events import Events
from loba_common.moves import Discard, Draw, EndTurn, MoveTop, TurnMove
from loba_common.rules import Rules
from loba_common.scoring import hand_points
from loba_common.sheet_turn import may_discard
from loba_common.view import View
from loba_server.bots.levels import easy
from loba_server.bots.levels.hard import PLANS_REVIEWED, Candidate
from loba_server.bots.network.forecast import Forecast
from loba_server.bots.network.situation import Situation
from loba_server.bots.network.win_chance import WinChance
from loba_server.bots.search.card_bits import MASK, ONE, bag_of
from loba_server.bots.search.endings import earns_bonus
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.pairs import throwable
from loba_server.bots.search.planner import Plan, Turn, Ways, plans, table_after, ways

RISK = 0.1  # that the hand ends before a play that was kept for later is made
CARD_BURDEN = 0.2  # in points
RIVALS_KEEP = 0.7  # of the points that their cards are likely to cost now
# Nobody will ever hold the card, so the other way is just as good.
_FIRST_MOVE = MoveTop("discard")


class SheetTurnJudge:
    """Like `hard.TurnJudge`, but by the points that a turn is likely to leave in hand."""

    def __init__(self, rules: Rules, view: View, log: Events) -> None:
        self.situation = at = Situation(rules, view, Memory(view, log))
        self._worth = WinChance(rules, view).worth
        unseen = sum(points * at.memory.live(MASK[card]) for card, points in at.points.items())
        held = sum(view.counts[seat] for seat in at.rivals) / len(at.rivals)
        self._rival_points = RIVALS_KEEP * held * unseen / at.memory.unseen_count

    def choices(self) -> list[Candidate]:
        """Best first."""
        found = sorted(self.every_choice(), key=lambda choice: -choice.forecast.margin)
        return found[:1] if found[0].turn.goes_out else found

    def every_choice(self) -> Iterator[Candidate]:
        rules, view = self.situation.rules, self.situation.view
        if view.phase == "draw":
            yield self.weigh(Turn(Plan((_FIRST_MOVE,), view.hand)))
            return
        options = plans(rules, view)
        # The best turn either goes out or plays little.
        for plan in dict.fromkeys((options[0], *options[-PLANS_REVIEWED:])):
            if plan.hand and (plan.steps or may_discard(view)):
                yield from (self.weigh(Turn(plan, card)) for card in throwable(plan.hand))
            ending = (EndTurn(),) if plan.hand else ()
            yield self.weigh(Turn(Plan((*plan.steps, *ending), plan.hand)))

    def weigh(self, turn: Turn) -> Candidate:
        at, rivals = self.situation, self._rival_points
        if turn.goes_out:
            bonus = earns_bonus(at.rules, at.view, at.memory, by_play=not turn.throw)
            forecast = Forecast(bonus, not bonus, rivals, 0, 0)
        else:
            points = hand_points(at.rules, turn.kept)
            # Whoever lets a turn go by with nothing played may see the hand blocked.
            stuck = points if turn.moves == (EndTurn(),) else self._stuck_with(turn)
            cost = stuck + RISK * (points - stuck) + CARD_BURDEN * len(turn.kept)
            forecast = Forecast(0, 0, 0, cost - rivals, cost)
        return Candidate(turn, (), forecast, self._worth(forecast))

    def _stuck_with(self, turn: Turn) -> int:
        """The points left after one play and one discard in each later turn."""
        at, held = self.situation, bag_of(turn.kept)

        def left(played: int, discards: int) -> int:
            rest = ((card, (held - played) // ONE[card] & 15) for card in set(turn.kept))
            costs = [at.points[card] for card, copies in rest for _ in range(copies)]
            return sum(sorted(costs, reverse=True)[discards:])

        return min(left(played, len(plays)) for played, plays in playable_later(at, turn).items())


def move(level: Level, rules: Rules, view: View, log: Events) -> TurnMove:
    if level != "easy":
        return SheetTurnJudge(rules, view, log).choices()[0].turn.moves[0]
    usual = easy.move(rules, view)
    if isinstance(usual, Draw):
        return _FIRST_MOVE
    return EndTurn() if isinstance(usual, Discard) and not may_discard(view) else usual


def playable_later(at: Situation, turn: Turn) -> Ways:
    """What the cards that the turn keeps can still play."""
    has_melded = at.view.has_melded or bool(turn.plan.plays)
    return ways(at.rules, turn.kept, table_after(at.rules, at.view, turn.plan), has_melded)
