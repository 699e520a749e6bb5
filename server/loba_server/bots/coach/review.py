"""Go through a finished game, and judge each decision on what its player could see."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import exp
from statistics import fmean
from typing import NamedTuple

from loba_common.moves import AnyMove, Discard, Draw, EndTurn, MoveTop, TurnMove, Undo
from loba_common.review import Mistake, Moment, Performance, Review, outcome
from loba_common.state import Game
from loba_common.view import view_of
from loba_server.bots.coach import hints
from loba_server.bots.coach.chart import ChanceChart
from loba_server.bots.coach.ending_reasons import about_the_score
from loba_server.bots.coach.judging import (
    BIG,
    CLOSE_CALL,
    POINTS,
    Cost,
    cost,
    odds_lost,
    unfamiliar,
)
from loba_server.bots.levels import hard
from loba_server.bots.levels.hard import Candidate, TurnJudge
from loba_server.bots.levels.sheet import SheetTurnJudge
from loba_server.bots.search.planner import Plan, Turn

MISTAKES_SHOWN = 3
MOMENTS_SHOWN = 200


class Judged(NamedTuple):
    game: Game  # as it stood
    best: Candidate
    played: Candidate
    cost: Cost
    forced: bool


@dataclass
class _Account:
    accuracies: list[float] = field(default_factory=list)
    mistakes: list[tuple[Judged, int]] = field(default_factory=list)  # each with its moment
    odds_lost: float = 0
    stood_in: int = 0


def decisions(games: Sequence[Game], moves: Iterable[AnyMove]) -> Iterator[tuple[Game, Turn]]:
    """Choosing the stock is one decision, and the rest of a turn another. Undone moves are none."""
    start, steps = games[0], list[TurnMove]()
    for (before, after), move in zip(pairwise(games), moves, strict=True):
        start = start if steps else before
        if isinstance(move, Undo):
            del steps[-1:]
        elif isinstance(move, Discard):
            yield start, Turn(Plan(tuple(steps), before.hands[before.turn]), move.card)
            steps = []
        elif isinstance(move, TurnMove):
            steps.append(move)
            if move == Draw("stock") or isinstance(move, MoveTop | EndTurn) or after.result:
                kept = (after if after.result else before).hands[before.turn]
                yield start, Turn(Plan(tuple(steps), kept))
                steps = []


def judged(game: Game, turn: Turn) -> Judged:
    judge = _judge_of(game)
    choices = judge.choices()
    best = choices[0]
    played = best if turn == best.turn else judge.weigh(turn)
    lost = cost(game.rules, best, played)
    return Judged(game, best, played, lost, forced=len(choices) == 1 and not lost.size)


def review(
    games: Sequence[Game],
    moves: Iterable[AnyMove],
    on_hand: Callable[[int], None] = lambda _: None,
    stood_in: Container[int] = (),
) -> Review:
    """`games` is the game at its deal and after each move, and a stand-in moved in those whose
    `seq` is in `stood_in`. `on_hand` is told of the progress."""
    last, chart = games[-1], ChanceChart(games[-1].rules, len(games[-1].scores))
    accounts = [_Account() for _ in last.scores]
    for game, turn in decisions(games, moves):
        if game.hand_no != chart.hand_no:
            on_hand(game.hand_no)
            chart.deal(game)
        verdict, account = judged(game, turn), accounts[game.turn]
        if not verdict.forced and game.seq in stood_in:
            account.stood_in += 1
        elif not verdict.forced:
            account.accuracies.append(verdict.cost.accuracy)
        if not verdict.cost.close:
            account.mistakes.append((verdict, len(chart.moments)))
            account.odds_lost += odds_lost(game.rules, verdict.cost, last.hand_no)
            chart.follow(game, verdict.best.forecast)  # so that the fall shows
        chart.follow(game, verdict.played.forecast)
    chart.finish(last)

    stride = len(chart.moments) // MOMENTS_SHOWN + 1
    shown = [*chart.moments[:-1:stride], chart.moments[-1]]
    worst = (
        each
        for account in accounts
        for each in sorted(account.mistakes, key=_rank)[:MISTAKES_SHOWN]
    )
    return Review(
        chart=tuple(Moment(at, tuple(map(_percent, chances))) for at, chances in shown),
        seats=tuple(_performance(accounts, seat, chart, stood_in) for seat in range(len(accounts))),
        mistakes=tuple(_mistake(verdict, moment // stride, stood_in) for verdict, moment in worst),
        unfamiliar=unfamiliar(last.rules),
    )


def _judge_of(game: Game) -> TurnJudge | SheetTurnJudge:
    judge = SheetTurnJudge if game.rules.turn == "sheet" else hard.judge
    return judge(game.rules, view_of(game, game.turn), game.log)


def _rank(mistake: tuple[Judged, int]) -> float:
    return mistake[0].played.worth - mistake[0].best.worth


def _percent(chance: float) -> float:
    return round(100 * chance, 1)


def _with_even_luck(accounts: list[_Account], seat: int, chart: ChanceChart) -> float:
    """Mistakes multiply the odds, so that no number of them leads to less than no chance."""
    start, own = chart.start(seat), accounts[seat].odds_lost
    rivals = [each for each in range(len(accounts)) if each != seat]
    edges = (exp(min(50, own - accounts[each].odds_lost)) for each in rivals)
    return start / (start + (1 - start) * fmean(edges, [chart.start(s) or 1e-9 for s in rivals]))


def _performance(
    accounts: list[_Account], seat: int, chart: ChanceChart, stood_in: Container[int]
) -> Performance:
    """Whatever play does not explain is luck."""
    account, start, end = accounts[seat], chart.start(seat), chart.moments[-1][1][seat]
    by_play = _with_even_luck(accounts, seat, chart)
    return Performance(
        accuracy=_percent(fmean(account.accuracies)) if account.accuracies else None,
        decisions=len(account.accuracies),
        mistakes=sum(verdict.game.seq not in stood_in for verdict, _ in account.mistakes),
        start=_percent(start),
        play=_percent(by_play - start),
        luck=_percent(end - by_play),
        stood_in=account.stood_in,
    )


def _mistake(verdict: Judged, moment: int, stood_in: Container[int]) -> Mistake:
    game, best, played, lost, _ = verdict
    judge = _judge_of(game)
    good = [best, *(each for each in judge.every_choice() if cost(game.rules, best, each).close)]
    reasons = hints.why_better(judge.situation, best.turn, played.turn)
    score = about_the_score(judge.situation)
    if lost.points < CLOSE_CALL * POINTS[game.rules.number_cards] and score.n != score.of:
        counted = (fact for fact in reasons if fact.kind != "experience")
        reasons = (score, *counted)[: hints.REASONS]
    return Mistake(
        seat=game.turn,
        seq=game.seq,
        hand_no=game.hand_no,
        moment=moment,
        played=played.turn.moves,
        better=best.turn.moves,
        facts=reasons,
        chance=_percent(lost.chance),
        points=round(lost.points, 1),
        big=lost.size >= BIG,
        as_good=tuple(dict.fromkeys(outcome(each.turn.kept, each.turn.throw) for each in good)),
        discard=game.discards[-1] if game.discards else None,
        melds=tuple(meld.cards for meld in game.melds),
        stand_in=game.seq in stood_in,
    )
