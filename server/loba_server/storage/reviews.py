"""Keep each game's review, so that it is made once."""

from itertools import islice
from sqlite3 import Connection

import msgspec

from loba_common.review import Review
from loba_protocol.text import likeness
from loba_server.storage.archive import finished_games
from loba_server.storage.journal import Statement, to_json

GAMES_SEARCHED = 1000
GAMES_OF_A_PLAYER = 20


def keeping(game: int, edition: int, review: Review) -> Statement:
    return "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", (game, edition, to_json(review))


def kept(db: Connection, game: int, edition: int) -> Review | None:
    """One that is damaged, or of another edition, is as good as none."""
    query = "SELECT CAST(review AS BLOB) FROM reviews WHERE game = ? AND edition = ?"
    row = db.execute(query, (game, edition)).fetchone()
    try:
        return msgspec.json.decode(row[0], type=Review) if row else None
    except (ValueError, msgspec.DecodeError):
        return None


def latest_of(db: Connection, name: str) -> list[tuple[int, int]]:
    """A player's latest games, oldest first, each with their seat."""
    wanted = likeness(name)
    seats = (
        (finished.game, seat)
        for finished in islice(finished_games(db), GAMES_SEARCHED)
        for seat, player in enumerate(finished.outcome.players)
        if likeness(player.name) == wanted
    )
    return list(islice(seats, GAMES_OF_A_PLAYER))[::-1]


def accuracies(
    db: Connection, seats: list[tuple[int, int]], edition: int
) -> dict[int, float | None]:
    """By game, for those that have been reviewed."""
    reviews = ((game, seat, kept(db, game, edition)) for game, seat in seats)
    return {game: review.seats[seat].accuracy for game, seat, review in reviews if review}
