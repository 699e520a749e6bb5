"""Hints under `turn = sheet`."""

from collections.abc import Iterator

from loba_common.advice import Advice, Fact
from loba_common.events import Events
from loba_common.rules import Rules
from loba_common.sheet_turn import may_discard
from loba_common.view import View
from loba_server.bots.coach.ending_reasons import about_going_out
from loba_server.bots.levels.sheet import SheetTurnJudge, playable_later
from loba_server.bots.network.situation import Situation
from loba_server.bots.search.planner import Turn


def advise(rules: Rules, view: View, log: Events) -> Advice:
    judge = SheetTurnJudge(rules, view, log)
    turn = judge.choices()[0].turn
    return Advice(turn.moves[0], tuple(reasons(judge.situation, turn)), turn=turn.moves)


def reasons(at: Situation, turn: Turn) -> Iterator[Fact]:
    if turn.goes_out:
        yield from about_going_out(at, turn)
    elif at.view.phase == "draw":
        yield Fact("either_way")
    elif turn.throw is None:
        yield Fact("keep_for_later" if may_discard(at.view) or turn.plan.plays else "no_play")
    else:
        if turn.plan.plays:
            yield Fact("earns_discard")
        else:
            yield Fact("costs", turn.throw, n=at.points[turn.throw])
        if len(playable_later(at, turn)) > 1:
            yield Fact("keep_for_later")
