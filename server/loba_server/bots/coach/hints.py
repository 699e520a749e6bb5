"""Why a turn is a good one, in terms that a player can check on the table."""

from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from loba_common.advice import Advice, Fact
from loba_common.events import Events
from loba_common.moves import Discard, Draw
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.coach import facts, sheet_hints
from loba_server.bots.coach.judging import cost
from loba_server.bots.levels import hard, normal
from loba_server.bots.network.features import Situation
from loba_server.bots.search.memory import Memory
from loba_server.bots.search.planner import Turn

REASONS = 3


def advise(rules: Rules, view: View, log: Events) -> Advice:
    """The next move of `hard`, and the best turn that does without it."""
    if rules.turn == "sheet":
        return sheet_hints.advise(rules, view, log)
    best, *others = hard.judge(rules, view, log).choices()
    moves = best.turn.moves
    # Plays that come in another order make no other choice yet.
    second = next(
        (each for each in others if each.turn.moves[0] not in moves[:-1] + moves[:1]), None
    )
    if second is None:
        return explain(rules, view, log, best.turn)
    advice = explain(rules, view, log, best.turn, second.turn)
    return replace(advice, runner_up=second.turn.moves[0], close=cost(rules, best, second).close)


def advise_at_once(rules: Rules, view: View, log: Events) -> Advice:
    """The next move of `normal`, which needs no worker."""
    if rules.turn == "sheet":
        return sheet_hints.advise(rules, view, log)
    return explain(rules, view, log, normal.turn(rules, view, log))


def explain(rules: Rules, view: View, log: Events, turn: Turn, other: Turn | None = None) -> Advice:
    situation = Situation(rules, view, Memory(view, log))
    return Advice(turn.moves[0], tuple(_for_the_next_move(situation, turn, other)))


def why_better(at: Situation, turn: Turn, other: Turn) -> tuple[Fact, ...]:
    """Only about the parts in which the two turns differ."""
    if at.rules.turn == "sheet":
        return tuple(sheet_hints.reasons(at, turn))
    found = list(facts.about_going_out(at, turn))
    if turn.goes_out:
        return tuple(found)
    if turn.throw is None:
        return (*found, *facts.for_the_stock(at, turn, other))
    if other.throw is None and not other.goes_out:
        return (*found, *facts.for_the_take(at, turn), *_first(facts.for_the_plays(at, turn)))
    found += facts.against_the_throw(at, turn, other)
    if len(turn.kept) > len(other.kept):
        found += facts.for_holding(at, turn)
    elif len(turn.kept) < len(other.kept):
        found += _first(facts.for_the_plays(at, turn))
    signs = list(facts.about_the_next_player(at, turn, other)) if turn.throw != other.throw else []
    found += (sign for sign in signs if sign.card == other.throw)
    found += facts.about_the_next_draw(at, turn, other)
    if turn.throw != other.throw:
        found += _first(facts.for_the_throw(at, turn, other))
        found += (sign for sign in signs if sign.card != other.throw)
    return tuple(found[:REASONS]) or tuple(facts.for_the_plays(at, turn))


def _for_the_next_move(at: Situation, turn: Turn, other: Turn | None) -> Iterator[Fact]:
    move, ending = turn.moves[0], list(facts.about_going_out(at, turn))
    if turn.goes_out:
        yield from [Fact("last", move.card)] if isinstance(move, Discard) else ending
    elif move == Draw("stock"):
        yield from islice(chain(ending, facts.for_the_stock(at, turn, other)), 2)
    elif at.view.phase == "draw":
        yield from islice(chain(ending, facts.for_the_take(at, turn)), 2)
    elif isinstance(move, Discard):
        yield from _first(facts.for_the_throw(at, turn, other))
        yield from ending or facts.for_holding(at, turn)
        yield from _first(facts.about_the_next_player(at, turn, other))
    else:
        yield from islice(chain(ending, facts.for_the_plays(at, turn)), 2)


def _first(found: Iterator[Fact]) -> Iterator[Fact]:
    return islice(found, 1)
