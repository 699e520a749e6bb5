"""The requests and messages of ratings across nights."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

SETTLED_AFTER_GAMES = 10

Timestamp: TypeAlias = Annotated[int, Meta(ge=0, lt=2**34)]


class GetRatings(Struct, frozen=True, tag_field="type", tag="get_ratings"):
    pass


class GetPlayer(Struct, frozen=True, tag_field="type", tag="get_player"):
    name: str


SeasonRequest: TypeAlias = GetRatings | GetPlayer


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


class Ratings(Struct, frozen=True, tag_field="type", tag="ratings"):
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


class PlayerPage(Struct, frozen=True, tag_field="type", tag="player"):
    rating: Rating
    results: tuple[RatedGame, ...]  # the latest, oldest first
    rivals: tuple[Rivalry, ...]
    tournaments: tuple[Title, ...] = ()
