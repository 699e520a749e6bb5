"""A good turn, and the facts that most set it apart from another.

The network gives no reasons, so they are found by comparing the two turns, topic by topic.
"""

from collections.abc import Iterator

from loba_common.advice import Advice, Fact
from loba_common.events import Events
from loba_common.moves import Draw
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.coach import draw_reasons, sheet_hints, turn_reasons
from loba_server.bots.coach.counts import ASIDE, Reason, played
from loba_server.bots.coach.ending_reasons import about_going_out
from loba_server.bots.coach.judging import cost
from loba_server.bots.levels import hard, normal
from loba_server.bots.network.situation import Situation
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.planner import Plan, Turn, from_stock

REASONS = 2
WORTH_ADDING = 0.15  # of the first reason's weight
_STOCK = Draw("stock")


def advise(rules: Rules, view: View, log: Events) -> Advice:
    """The turn of `hard`. Before the draw its runner-up is the other pile."""
    if rules.turn == "sheet":
        return sheet_hints.advise(rules, view, log)
    judge = hard.judge(rules, view, log)
    best, *others = judge.choices()
    if view.phase == "draw":
        others = [c for c in others if (_STOCK in c.turn.moves) != (_STOCK in best.turn.moves)]
    if not others:
        return explain(judge.situation, best.turn)
    close = cost(rules, best, others[0]).close and not best.turn.goes_out
    return explain(judge.situation, best.turn, others[0].turn, close=close)


def advise_at_once(rules: Rules, view: View, log: Events) -> Advice:
    """The turn of `normal`, which needs no worker."""
    if rules.turn == "sheet":
        return sheet_hints.advise(rules, view, log)
    return explain(Situation(rules, view, Memory(view, log)), normal.turn(rules, view, log))


def explain(at: Situation, turn: Turn, other: Turn | None = None, *, close: bool = False) -> Advice:
    facts = _best_of(at, turn, other, asides=True)
    if turn.throw and not any(fact.kind.startswith("hold") for fact in facts[:REASONS]):
        facts[1:1] = turn_reasons.held_back(at, turn)
    if not facts and not close:
        facts = [Fact("experience")]
    moves, next_best = turn.moves, other.moves if other and not turn.goes_out else ()
    runner_up = next((move for move in next_best if move not in moves), None)
    return Advice(
        move=moves[0],
        facts=tuple(facts[:REASONS]),
        runner_up=runner_up or next(reversed(next_best), None),
        close=close,
        turn=moves,
        next_best=next_best,
    )


def why_better(at: Situation, turn: Turn, other: Turn) -> tuple[Fact, ...]:
    if at.rules.turn == "sheet":
        return tuple(sheet_hints.reasons(at, turn))
    return tuple(_best_of(at, turn, other, asides=False)[:REASONS]) or (Fact("experience"),)


def _best_of(at: Situation, turn: Turn, other: Turn | None, *, asides: bool) -> list[Fact]:
    ending = list(about_going_out(at, turn))
    if turn.goes_out:
        return ending
    topics = (max(topic, key=_weight, default=None) for topic in _topics(at, turn, other))
    found = sorted(filter(None, topics), key=_weight, reverse=True)
    least = WORTH_ADDING * found[0].weight if found else 0
    telling = (fact for weight, fact in found if weight >= least and (asides or weight > ASIDE))
    return [*ending, *dict.fromkeys(telling)]


def _topics(at: Situation, turn: Turn, other: Turn | None) -> Iterator[Iterator[Reason]]:
    if _STOCK in turn.moves:
        yield draw_reasons.against_the_discard(at, other)
        yield draw_reasons.about_the_stock(at, turn)
        return
    idle = from_stock(at.view) if at.view.phase == "draw" else Turn(Plan((), at.view.hand))
    other = other or idle
    if _STOCK in other.moves:
        yield draw_reasons.for_the_discard(at, turn)
        yield draw_reasons.about_the_exchange(at, turn)
        if at.view.discard not in played(turn):
            return  # the same plays are open after the stock
    else:
        yield turn_reasons.about_the_hand(at, turn, other)
        yield turn_reasons.about_the_next_draw(at, turn, other)
        yield turn_reasons.about_the_next_player(at, turn, other)
    yield turn_reasons.about_the_points(at, turn, other)
    yield turn_reasons.about_the_table(at, turn, other)
    yield turn_reasons.about_the_race(at, turn, other)


def _weight(reason: Reason) -> float:
    return reason.weight
