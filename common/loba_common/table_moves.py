"""What a table does to its game: seating a latecomer, and stopping early."""

from msgspec.structs import replace

from loba_common.events import Joined, Stopped, Won
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, Rules
from loba_common.scoring import is_full_length
from loba_common.state import Game, Result, SheetRow, Totals


def late_total(scores: Totals, out: tuple[bool, ...]) -> int:
    return max(score for score, gone in zip(scores, out, strict=True) if not gone)


def lowest_in(scores: Totals, out: tuple[bool, ...]) -> list[int]:
    """The seats that would win a stop."""
    still_in = {seat: score for seat, score in enumerate(scores) if not out[seat]}
    return [seat for seat, score in still_in.items() if score == min(still_in.values())]


def has_room(rules: Rules, scores: Totals, hand_no: int) -> bool:
    """Whether a seat may be added after this hand."""
    return len(scores) < MAX_SEATS and not is_full_length(rules, hand_no, scores)


def add_seat(game: Game) -> Game:
    if game.phase != "hand_over" or game.result is None:
        raise Refusal("not_between_hands")
    seat, total, result = len(game.scores), late_total(game.scores, game.out), game.result
    if not has_room(game.rules, game.scores, game.hand_no):
        raise Refusal("no_late_seat", most=MAX_SEATS)
    return replace(
        game,
        scores=(*game.scores, total),
        out=(*game.out, False),
        reentries=(*game.reentries, 0),
        sheet=tuple(SheetRow((*row.points, None), (*row.totals, total)) for row in game.sheet),
        hands=(*game.hands, ()),
        result=Result(result.went_out, (*result.hands, ()), (*result.points, 0)),
        waiting=(*game.waiting, seat),
        events=(Joined(seat, total),),
    )


def stop(game: Game) -> Game:
    """A game with no finished hand has no result to stop on: its table just drops it."""
    if game.winner is not None:
        raise Refusal("game_is_over")
    if not game.sheet:
        raise Refusal("no_hand_finished")
    winners = lowest_in(game.scores, game.out)
    return replace(
        game,
        phase="game_over",
        result=game.result or Result(None, game.hands, (0,) * len(game.scores)),
        drawn=None,
        undo_to=None,
        offers=(),
        waiting=(),
        winner=winners[0],
        sharing=tuple(winners[1:]),
        stopped=True,
        events=(Stopped(), *map(Won, winners)),
    )
