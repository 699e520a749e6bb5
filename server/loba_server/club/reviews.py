"""Requests for reviews and for a player's accuracy. Games are reviewed one at a time."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TypeAlias

import msgspec

from loba_common.refusal import Refusal
from loba_common.review import Review
from loba_common.shuffle import seed_from
from loba_protocol.cast import names_a_bot
from loba_protocol.club import (
    Accuracy,
    GameReview,
    GetAccuracy,
    GetReview,
    Reviewing,
)
from loba_protocol.errors import error_for
from loba_server.bots.coach import EDITION
from loba_server.bots.workers.review_worker import PlayedGame
from loba_server.chores import Chores
from loba_server.club.past_games import past_game
from loba_server.people.directory import People
from loba_server.people.user import Online, User
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database, to_json

log = logging.getLogger(__name__)

GAMES_IN_A_TREND = 20
_PLAYED = "earned AND hands AND game IN (SELECT id FROM games WHERE id = game AND deal != 'null')"

Reviewer: TypeAlias = Callable[[PlayedGame, Callable[[int, int], None]], Awaitable[Review]]


@dataclass
class _Trend:
    name: str
    seats: dict[int, int]  # by game
    found: dict[int, float | None]

    @property
    def missing(self) -> list[int]:
        return [game for game in reversed(self.seats) if game not in self.found]

    def message(self) -> Accuracy:
        known = ((game, each) for game in self.seats if (each := self.found.get(game)) is not None)
        return Accuracy(self.name, tuple(known), len(self.missing))


class Reviews:
    """Each user waits for one review and one trend at most, which bounds the work."""

    def __init__(
        self, db: Database, people: People, online: Online, reviewer: Reviewer, chores: Chores
    ) -> None:
        self.routes: Routes = {
            GetReview: Route(self._get_review, heavy=True),
            GetAccuracy: Route(self._get_accuracy, heavy=True),
        }
        self._db, self._people, self._online = db, people, online
        self._reviewer, self._chores = reviewer, chores
        self._wanted: dict[User, int] = {}  # in the order of asking
        self._trends: dict[User, _Trend] = {}
        self._working = False

    async def _get_review(self, user: User, request: GetReview) -> None:
        players = (await self._db.read(past_game, request.game, 0, 0)).players
        self._wanted.pop(user, None)
        if review := await self._db.read(_stored, request.game):
            user.send(GameReview(request.game, players, review))
            return
        self._wanted[user] = request.game
        self._tell_place(user)
        self._work()

    async def _get_accuracy(self, user: User, request: GetAccuracy) -> None:
        person = self._people.find(request.name)
        trend = self._trends[user] = await self._db.read(_trend, request.name, person and person.id)
        user.send(trend.message())
        self._work()

    def _tell_place(self, user: User) -> None:
        queue = list(dict.fromkeys(self._wanted.values()))
        user.send(Reviewing(self._wanted[user], ahead=queue.index(self._wanted[user])))

    def _work(self) -> None:
        if not self._working:
            self._working = True
            self._chores.start(self._review_all)

    def _next(self) -> int | None:
        """Somebody is looking at the progress of a review, so it comes before any trend."""
        self._wanted = {user: game for user, game in self._wanted.items() if user in self._online}
        self._trends = {u: t for u, t in self._trends.items() if u in self._online and t.missing}
        games = [*self._wanted.values(), *(trend.missing[0] for trend in self._trends.values())]
        return next(iter(games), None)

    async def _review_all(self) -> None:
        while (game := self._next()) is not None:
            try:
                self._deliver(game, await self._review(game))
            except Refusal as refusal:
                self._deliver(game, refusal)
            except Exception:
                log.exception("Game %d could not be reviewed", game)
                self._deliver(game, Refusal("internal"))
        self._working = False

    async def _review(self, game: int) -> GameReview:
        def on_hand(hand_no: int, hands: int) -> None:
            for user in self._waiting_for(game):
                user.send(Reviewing(game, hand_no, hands))

        past = await self._db.read(past_game, game)
        # It may have been finished while its request was reading.
        if (review := await self._db.read(_stored, game)) is None:
            seed = seed_from(past.secret, past.entropy)
            stood_in = await self._db.read(_stood_in, game, past.players)
            played = PlayedGame(past.rules, len(past.entropy), seed, past.moves, stood_in)
            review = await self._reviewer(played, on_hand)
            self._db.write(
                "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", game, EDITION, to_json(review)
            )
        return GameReview(game, past.players, review)

    def _deliver(self, game: int, made: GameReview | Refusal) -> None:
        for user in self._waiting_for(game):
            del self._wanted[user]
            user.send(error_for(made, None) if isinstance(made, Refusal) else made)
        for user in self._wanted:
            self._tell_place(user)
        for user, trend in self._trends.items():
            if game in trend.missing:
                seat = trend.seats[game]
                trend.found[game] = (
                    None if isinstance(made, Refusal) else made.review.seats[seat].accuracy
                )
                user.send(trend.message())

    def _waiting_for(self, game: int) -> list[User]:
        return [user for user, wanted in self._wanted.items() if wanted == game]


def _stored(db: Connection, game: int) -> Review | None:
    """One that is damaged, or of another edition, is as good as none."""
    query = "SELECT CAST(review AS BLOB) FROM reviews WHERE game = ? AND edition = ?"
    row = db.execute(query, (game, EDITION)).fetchone()
    try:
        return msgspec.json.decode(row[0], type=Review) if row else None
    except (ValueError, msgspec.DecodeError):
        return None


def _stood_in(db: Connection, game: int, players: Sequence[str]) -> frozenset[int]:
    """Each `seq` in the turns of a person's seat that somebody else finished."""
    query = "SELECT number + 1, seat, credit FROM moves WHERE game = ? ORDER BY number DESC"
    found, credit = set(), 0
    for seq, seat, its_credit in db.execute(query, (game,)):
        credit = its_credit or credit
        if credit < 0 and seat < len(players) and not names_a_bot(players[seat]):
            found.add(seq)
    return frozenset(found)


def _trend(db: Connection, name: str, person: int | None) -> _Trend:
    """Of a person, or else of the bot of that name."""
    whose, who = ("person = ? AND bot = ''", person) if person else ("bot = ? AND bot != ''", name)
    query = (
        f"SELECT game, seat FROM finishers WHERE {whose} AND {_PLAYED} ORDER BY game DESC LIMIT ?"
    )
    seats = dict(db.execute(query, (who, GAMES_IN_A_TREND)).fetchall()[::-1])
    reviews = {game: _stored(db, game) for game in seats}
    found = {game: each.seats[seats[game]].accuracy for game, each in reviews.items() if each}
    return _Trend(name, seats, found)
