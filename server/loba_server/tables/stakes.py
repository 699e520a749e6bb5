"""Whose chips each seat's are, and what the end of a game does to them."""

from collections.abc import Sequence
from typing import NamedTuple

from loba_common.debts import gains
from loba_common.scoring import shares
from loba_common.state import Game
from loba_common.table_moves import lowest_in
from loba_server.tables.setup import Chair


class Stake(NamedTuple):
    """One seat's part in the pot."""

    owner: int | None  # None for a bot, and for a latecomer who has no scored hand
    paid: int
    winner: bool
    takes: int  # of the pot, even if that goes to a bot
    gave_up: bool

    @property
    def wins(self) -> bool:
        return self.winner and not self.gave_up


def stakes_of(chairs: Sequence[Chair], game: Game) -> list[Stake]:
    """By seat. For a game that is not over, as if it were stopped now."""

    def played(seat: int, since: int = 0) -> bool:
        return any(row.points[seat] is not None for row in game.sheet[since:])

    seats = range(len(game.scores))
    # A seat that was added and has no scored hand has no part in it at all.
    paid = [game.rules.stake * (1 + game.reentries[seat]) * played(seat) for seat in seats]
    winners = list(filter(played, game.winners or lowest_in(game.scores, game.out)))
    takings, stakes = shares(sum(paid), winners), []
    for seat, chair in zip(seats, chairs, strict=True):
        owner = chair.owner if played(seat, chair.since) else None
        gave_up = chair.gave_up and owner is not None
        stakes.append(Stake(owner, paid[seat], seat in winners, takings.get(seat, 0), gave_up))
    return stakes


def owed(stakes: Sequence[Stake]) -> dict[int, int]:
    """By person, what the others owe them; below zero, what they owe."""
    people = {each.owner: each for each in stakes if each.owner}
    paid, won = [each.paid for each in people.values()], [each.wins for each in people.values()]
    return dict(zip(people, gains(paid, won), strict=True))
