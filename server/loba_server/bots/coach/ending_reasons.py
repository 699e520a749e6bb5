"""Whether a turn goes out, or why not if it could."""

from collections.abc import Iterator

from loba_common.advice import Fact
from loba_server.bots.coach.counts import outs
from loba_server.bots.network.situation import Situation
from loba_server.bots.search.endings import earns_bonus
from loba_server.bots.search.planner import Turn, plans, way_out


def about_going_out(at: Situation, turn: Turn) -> Iterator[Fact]:
    if turn.goes_out:
        bonus = earns_bonus(at.rules, at.view, at.memory, by_play=not turn.throw)
        yield Fact("out_bonus" if bonus else "out")
    elif way_out(plans(at.rules, at.view)):
        if turn.throw and (n := outs(at, turn).bonus):
            yield Fact("wait_for_bonus", cards=turn.kept, n=n)
        else:
            yield Fact("play_on")


def about_the_score(at: Situation) -> Fact:
    """For a turn that is better for the game than it is for the hand."""
    scores = at.view.scores
    leader = min(at.rivals, key=scores.__getitem__)
    return Fact("score", n=scores[at.view.turn], of=scores[leader], seat=leader)
