"""Go through a finished game, and judge each decision on what its player could see."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from loba_common.moves import AnyMove, Discard, Draw, EndTurn, MoveTop, TurnMove, Undo
from loba_common.review import Mistake, Moment, Performance, Review, outcome
from loba_common.state import Game
from loba_common.view import view_of
from loba_server.bots.coach import hints
from loba_server.bots.coach.chart import ChanceChart
from loba_server.bots.coach.facts import about_the_score
from loba_server.bots.coach.judging import BIG, CLOSE_CALL, POINTS, Cost, cost, unfamiliar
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
    play: float = 0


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
    games: Sequence[Game], moves: Iterable[AnyMove], on_hand: Callable[[int], None] = lambda _: None
) -> Review:
    """`games` is the game at its deal and after each move. `on_hand` is told of the progress."""
    last, chart = games[-1], ChanceChart(len(games[-1].scores))
    accounts = [_Account() for _ in last.scores]
    for game, turn in decisions(games, moves):
        if game.hand_no != chart.hand_no:
            on_hand(game.hand_no)
            chart.deal(game)
        verdict, account = judged(game, turn), accounts[game.turn]
        if not verdict.forced:
            account.accuracies.append(verdict.cost.accuracy)
        if not verdict.cost.close:
            account.mistakes.append((verdict, len(chart.moments)))
            for each, share in zip(accounts, chart.heirs(game.turn), strict=True):
                each.play += share * verdict.cost.chance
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
        seats=tuple(_performance(each, seat, chart) for seat, each in enumerate(accounts)),
        mistakes=tuple(_mistake(verdict, moment // stride) for verdict, moment in worst),
        unfamiliar=unfamiliar(last.rules),
    )


def _judge_of(game: Game) -> TurnJudge | SheetTurnJudge:
    judge = SheetTurnJudge if game.rules.turn == "sheet" else hard.judge
    return judge(game.rules, view_of(game, game.turn), game.log)


def _rank(mistake: tuple[Judged, int]) -> float:
    return mistake[0].played.worth - mistake[0].best.worth


def _percent(chance: float) -> float:
    return round(100 * chance, 1)


def _performance(account: _Account, seat: int, chart: ChanceChart) -> Performance:
    """Whatever play does not explain is luck."""
    start, end = chart.start(seat), chart.moments[-1][1][seat]
    return Performance(
        accuracy=_percent(fmean(account.accuracies)) if account.accuracies else None,
        decisions=len(account.accuracies),
        mistakes=len(account.mistakes),
        start=_percent(start),
        play=_percent(account.play),
        luck=_percent(end - start - account.play),
    )


def _mistake(verdict: Judged, moment: int) -> Mistake:
    game, best, played, lost, _ = verdict
    judge = _judge_of(game)
    good = [best, *(each for each in judge.every_choice() if cost(game.rules, best, each).close)]
    reasons = hints.why_better(judge.situation, best.turn, played.turn)
    if lost.points < CLOSE_CALL * POINTS[game.rules.number_cards]:
        reasons = (about_the_score(judge.situation), *reasons)[: hints.REASONS]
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
    )
