"""The club's book: standings, debts, past games, their reviews, and ratings."""

from typing import Annotated

from msgspec import Meta, Struct

from loba_common.melds import Seat
from loba_common.moves import AnyMove
from loba_common.review import Percent, Review
from loba_common.rules import Rules
from loba_protocol.basics import MessageBase, RequestBase, RowId, Timestamp


class GetStandings(RequestBase, frozen=True, tag="get_standings"):
    pass


class ListGames(RequestBase, frozen=True, tag="list_games"):
    before: RowId | None = None


class GetGame(RequestBase, frozen=True, tag="get_game"):
    game: RowId
    start: Annotated[int, Meta(ge=0, lt=2**31)] = 0


class GetReview(RequestBase, frozen=True, tag="get_review"):
    game: RowId


class GetAccuracy(RequestBase, frozen=True, tag="get_accuracy"):
    name: str


class MarkPaid(RequestBase, frozen=True, tag="mark_paid"):
    evening: int
    payer: str
    payee: str
    chips: int


class UndoPaid(RequestBase, frozen=True, tag="undo_paid"):
    evening: int
    payer: str
    payee: str
    paid: int


class GetRatings(RequestBase, frozen=True, tag="get_ratings"):
    pass


class GetPlayer(RequestBase, frozen=True, tag="get_player"):
    name: str


class Standing(Struct, frozen=True):
    name: str
    games: int
    wins: int
    hands: int
    points: int
    chips: int

    @property
    def points_a_hand(self) -> float:
        return self.points / self.hands if self.hands else 0.0


class Debt(Struct, frozen=True):
    payer: str
    payee: str
    chips: int
    evening: int = 0
    since: Timestamp = 0
    games: tuple[int, ...] = ()  # that it comes from; none are known for one from 1.0.0
    paid: Timestamp = 0


class GameRow(Struct, frozen=True):
    game: int
    ended: Timestamp
    preset: str
    players: tuple[str, ...]
    winner: str
    hands: int
    pot: int
    coached: bool = False  # a hint was taken, so it is not rated
    written: bool = False  # it was played with real cards
    unconfirmed: tuple[str, ...] = ()  # those for whom it does not count yet


class Standings(MessageBase, frozen=True, tag="standings"):
    tonight: tuple[Standing, ...]
    all_time: tuple[Standing, ...]
    debts: tuple[Debt, ...]
    earlier_debts: tuple[Debt, ...] = ()
    paid_debts: tuple[Debt, ...] = ()  # lately, so that it can still be undone
    to_confirm: tuple[GameRow, ...] = ()  # by this player, or for an organizer by anybody


class Games(MessageBase, frozen=True, tag="games"):
    games: tuple[GameRow, ...]
    more: bool


class PastGame(MessageBase, frozen=True, tag="game"):
    """A finished game, with a page of its moves from `start` on."""

    game: int
    rules: Rules
    players: tuple[str, ...]
    secret: str
    entropy: tuple[str, ...]  # of the seats that the game began with
    start: int
    moves: tuple[tuple[Seat, AnyMove], ...]
    more: bool


class Reviewing(MessageBase, frozen=True, tag="reviewing"):
    game: int
    hand_no: int = 0  # 0 while it waits
    hands: int = 0
    ahead: int = 0


class GameReview(MessageBase, frozen=True, tag="review"):
    game: int
    players: tuple[str, ...]
    review: Review

    def __post_init__(self) -> None:
        review, seats = self.review, len(self.players)
        if {len(review.seats), *(len(moment.chances) for moment in review.chart)} != {seats}:
            raise ValueError("a review has figures for each seat")
        if any(each.moment not in range(len(review.chart)) for each in review.mistakes):
            raise ValueError("a mistake that is off the chart")


class Accuracy(MessageBase, frozen=True, tag="accuracy"):
    name: str
    games: tuple[tuple[int, Percent], ...]  # each game's number and accuracy, oldest first
    pending: int = 0


SETTLED_AFTER_GAMES = 10


class Rating(Struct, frozen=True):
    name: str
    rating: int
    games: int
    wins: int
    provisional: bool


class Title(Struct, frozen=True):
    """Somebody's place in a finished tournament."""

    tournament: int
    ended: Timestamp
    name: str
    place: int
    players: int


class Ratings(MessageBase, frozen=True, tag="ratings"):
    ratings: tuple[Rating, ...]
    champions: tuple[Title, ...] = ()


class RatedGame(Struct, frozen=True):
    game: int
    ended: Timestamp
    place: int  # among the people at the table
    players: int
    rating: int  # after it
    change: int


class Rivalry(Struct, frozen=True):
    """How often a player finished above, level with and below another."""

    name: str
    above: int
    level: int
    below: int


class PersonPage(MessageBase, frozen=True, tag="player"):
    rating: Rating
    results: tuple[RatedGame, ...]  # the latest, oldest first
    rivals: tuple[Rivalry, ...]
    tournaments: tuple[Title, ...] = ()
