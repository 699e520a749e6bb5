"""A game with real cards: what is written down, and the game that follows from it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from loba_common.melds import Seat
from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, MIN_SEATS, Rules
from loba_common.scoring import reentered, score_hand, won_by
from loba_common.state import Game, SheetRow
from loba_common.table_moves import add_seat, stop

MOST_HANDS, MOST_POINTS = 200, 9999
Points: TypeAlias = Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]


class WrittenHand(Struct, frozen=True):
    """`came_in` has those who re-entered after it, and any new seat, in the order that they did."""

    points: Annotated[tuple[Points | None, ...], Meta(max_length=MAX_SEATS)]  # None: did not play
    went_out: Seat | None = None  # whose points are the rules' to say
    bonus: bool = False
    came_in: Annotated[tuple[Seat, ...], Meta(max_length=MAX_SEATS)] = ()

    def has(self, seat: Seat) -> bool:
        return seat == self.went_out or (seat < len(self.points) and self.points[seat] is not None)


class Written(Struct, frozen=True):
    rules: Rules
    seats: Annotated[int, Meta(ge=MIN_SEATS, le=MAX_SEATS)]  # at the start. The first deals
    hands: tuple[WrittenHand, ...] = ()


def game_of(written: Written, names: Sequence[str]) -> Game:
    """As it stands, with the dealer of the next hand. Refuses a sheet that cannot have been."""
    if len(written.hands) > MOST_HANDS:
        raise Refusal("pad_full", most=MOST_HANDS)
    zeros, nobody = (0,) * written.seats, (False,) * written.seats
    game = Game(rules=written.rules, seed=b"", scores=zeros, out=nobody, reentries=zeros, dealer=0)
    for number, hand in enumerate(written.hands, 1):
        if game.winner is not None or len(game.seats_in) < MIN_SEATS:
            raise Refusal("pad_over", n=number - 1)
        points = _checked_points(game, hand, number, names)
        game = replace(game, hand_no=number, offers=())
        game = score_hand(game, hand.went_out, hand.bonus, points)
        # Whoever a correction puts over the limit, and who played on, has re-entered.
        then = written.hands[number:][:1]
        played_on = (seat for seat in game.offers if any(each.has(seat) for each in then))
        for seat in (*hand.came_in, *played_on):
            if seat == len(game.scores):
                game = add_seat(game)
            elif seat in game.offers:  # which a correction may have taken away
                game = reentered(game, seat)
        game = replace(game, dealer=game.next_in(game.dealer), events=())
    if len(game.scores) != len(names):
        raise Refusal("pad_late_seat")
    return game


def finished(game: Game) -> Game:
    """Any offer that is still open is declined. A game that could go on is stopped."""
    if game.winner is not None:
        return game
    return won_by(game, game.seats_in[0]) if len(game.seats_in) == 1 else stop(game)


def may_drop(written: Written, seats: int) -> list[Seat]:
    """Who can be taken off the sheet: any seat before the first hand, and then a latecomer."""
    if not written.hands:
        return list(range(seats)) if seats > MIN_SEATS else []
    last = written.hands[-1]
    return [seats - 1] if seats - 1 in last.came_in and not last.has(seats - 1) else []


def dropped(written: Written, seat: Seat) -> Written:
    if not written.hands:
        return replace(written, seats=written.seats - 1)
    last = written.hands[-1]
    came_in = tuple(each for each in last.came_in if each != seat)
    return replace(written, hands=(*written.hands[:-1], replace(last, came_in=came_in)))


def written_of(rules: Rules, sheet: Sequence[SheetRow], reentries: Sequence[int]) -> Written:
    """The hands of a finished game. Its sheet shows who went out only where that earned a bonus."""
    seats, left = sum(points is not None for points in sheet[0].points), list(reentries)

    def came_in(row: SheetRow, then: SheetRow | None) -> Iterator[int]:
        for seat, total in enumerate(row.totals):
            points = then.points[seat] if then else None
            if row.points[seat] is None:
                unplayed = not then and all(each.points[seat] is None for each in sheet)
                yield from [seat] * (points is not None or unplayed)
            elif then and points is not None and then.totals[seat] - points != total:
                left[seat] -= 1
                yield seat
            elif not then and left[seat]:
                yield seat

    hands = []
    for row, then in pairwise([*sheet, None]):
        assert row
        bonus = -rules.bonus_points in row.points and rules.bonus != "none"
        went_out = row.points.index(-rules.bonus_points) if bonus else None
        hands.append(WrittenHand(row.points, went_out, bonus, tuple(came_in(row, then))))
    return Written(rules, seats, tuple(hands))


def _checked_points(game: Game, hand: WrittenHand, number: int, names: Sequence[str]) -> list[int]:
    given = dict(enumerate(hand.points))
    for seat in range(MAX_SEATS):
        if (played := hand.has(seat)) != (seat in game.seats_in):
            if seat >= min(len(names), len(game.scores)):
                raise Refusal("bad_seat")
            raise Refusal("pad_was_out" if played else "pad_no_points", name=names[seat], n=number)
    if hand.bonus and (hand.went_out is None or game.rules.bonus == "none"):
        raise Refusal("bad_field", field="bonus")
    return [given.get(seat) or 0 for seat in range(len(game.scores))]
