"""The end of a hand: points, who is out, who may come back, and who has won."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from loba_common.cards import JOKER, LOW_ACE, RANK, Card
from loba_common.events import Blocked, Eliminated, Reentered, WentOut, Won
from loba_common.melds import Seat
from loba_common.rules import Rules
from loba_common.state import Game, Result, SheetRow, Totals, replaced

FACE_POINTS = 10


def card_points(rules: Rules, card: Card) -> int:
    if card == JOKER:
        return rules.joker_points
    if RANK[card] == LOW_ACE:
        return rules.ace_points
    if RANK[card] > 10:
        return FACE_POINTS
    return RANK[card] if rules.number_cards == "face" else 0


def hand_points(rules: Rules, cards: Iterable[Card]) -> int:
    return sum(card_points(rules, card) for card in cards)


def reentry_total(rules: Rules, scores: Totals, out: tuple[bool, ...]) -> int:
    if rules.reentry_score == "zero":
        return 0
    return max((score for score, gone in zip(scores, out, strict=True) if not gone), default=0)


def shares(pot: int, winners: Sequence[Seat]) -> dict[Seat, int]:
    """The odd chips go in seat order."""
    each, odd = divmod(pot, len(winners) or 1)
    return {seat: each + (place < odd) for place, seat in enumerate(winners)}


def end_hand(game: Game, went_out: Seat | None, *, by_play: bool = False) -> Game:
    bonus = went_out is not None and _earns_bonus(game, by_play)
    return score_hand(game, went_out, bonus, [hand_points(game.rules, each) for each in game.hands])


def score_hand(game: Game, went_out: Seat | None, bonus: bool, left: Sequence[int]) -> Game:
    """`left` is what each seat's cards cost, whether they were dealt here or are real ones."""
    gained = -game.rules.bonus_points if bonus else 0
    points = tuple(gained if seat == went_out else cost for seat, cost in enumerate(left))
    scores = tuple(score + added for score, added in zip(game.scores, points, strict=True))
    played = game.seats_in
    lowest = min(scores[seat] for seat in played)
    fallen = [seat for seat in played if scores[seat] >= game.rules.limit and scores[seat] > lowest]
    row = SheetRow(tuple(None if game.out[s] else added for s, added in enumerate(points)), scores)
    ending = Blocked() if went_out is None else WentOut(went_out, bonus)
    game = replace(
        game,
        phase="hand_over",
        scores=scores,
        out=tuple(out or seat in fallen for seat, out in enumerate(game.out)),
        sheet=(*game.sheet, row),
        went_out=(*game.went_out, went_out),
        result=Result(went_out, game.hands, points),
        drawn=None,
        undo_to=None,
        events=(*game.events, ending, *map(Eliminated, fallen)),
    )
    offers = tuple(seat for seat in fallen if _may_reenter(game, seat))
    leaders = [seat for seat in game.seats_in if scores[seat] == lowest]
    last_one_in = len(game.seats_in) == 1 and not offers
    if last_one_in or (is_full_length(game.rules, game.hand_no, scores) and len(leaders) == 1):
        return won_by(game, leaders[0])
    return replace(game, offers=offers, waiting=tuple(sorted((*game.seats_in, *offers))))


def reentered(game: Game, seat: Seat) -> Game:
    total = reentry_total(game.rules, game.scores, game.out)
    return replace(
        game,
        scores=replaced(game.scores, seat, total),
        out=replaced(game.out, seat, False),
        reentries=replaced(game.reentries, seat, game.reentries[seat] + 1),
        offers=tuple(other for other in game.offers if other != seat),
        events=(Reentered(seat, total),),
    )


def won_by(game: Game, winner: Seat) -> Game:
    return replace(game, phase="game_over", winner=winner, events=(*game.events, Won(winner)))


def _earns_bonus(game: Game, by_play: bool) -> bool:
    if game.rules.bonus == "whole_hand":
        return all(meld.owner != game.turn for meld in game.melds[: game.melds_before_turn])
    return game.rules.bonus == "last_card" and by_play


def is_full_length(rules: Rules, hand_no: int, scores: Totals) -> bool:
    """Whether the game, after this hand, goes on only to break a tie."""
    # Once a total has reached the limit, some total stays there until the game is decided.
    reached = rules.ending == "first_out" and max(scores) >= rules.limit
    return reached or 0 < rules.max_hands <= hand_no


def _may_reenter(game: Game, seat: Seat) -> bool:
    rules = game.rules
    return (
        (rules.reentry == "always" or rules.stake > 0)
        and game.reentries[seat] < rules.max_reentries
        and (rules.reentry_score == "zero" or len(game.seats_in) > 1)
        and not is_full_length(rules, game.hand_no, game.scores)
    )
