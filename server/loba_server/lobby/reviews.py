"""Requests for reviews and for a player's accuracy. Games are reviewed one at a time."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

import trio

from loba_common.refusal import Refusal
from loba_common.review import Review
from loba_common.shuffle import seed_from
from loba_protocol.club import (
    Accuracy,
    GameReview,
    GetAccuracy,
    GetGame,
    GetReview,
    PastGame,
    Reviewing,
)
from loba_protocol.errors import error_for
from loba_server.bots.coach.review import EDITION
from loba_server.bots.workers.review_worker import PlayedGame
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.storage import reviews
from loba_server.storage.store import Store
from loba_server.tables.user import User

log = logging.getLogger(__name__)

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
        self,
        store: Store,
        reviewer: Reviewer,
        whereabouts: Whereabouts,
        nursery: trio.Nursery,
    ) -> None:
        self._store, self._reviewer = store, reviewer
        self._whereabouts, self._nursery = whereabouts, nursery
        self._wanted: dict[User, int] = {}  # in the order of asking
        self._trends: dict[User, _Trend] = {}
        self._working = False

    async def get_review(self, user: User, request: GetReview) -> None:
        record = await self._page(request.game)
        self._wanted.pop(user, None)
        if review := await self._store.disk.read(reviews.kept, request.game, EDITION):
            user.send(GameReview(request.game, record.players, review))
            return
        self._wanted[user] = request.game
        self._tell_place(user)
        self._work()

    async def get_accuracy(self, user: User, request: GetAccuracy) -> None:
        seats = await self._store.disk.read(reviews.latest_of, request.name)
        found = await self._store.disk.read(reviews.accuracies, seats, EDITION)
        trend = self._trends[user] = _Trend(request.name, dict(seats), found)
        user.send(trend.message())
        self._work()

    def _tell_place(self, user: User) -> None:
        queue = list(dict.fromkeys(self._wanted.values()))
        user.send(Reviewing(self._wanted[user], ahead=queue.index(self._wanted[user])))

    def _work(self) -> None:
        if not self._working:
            self._working = True
            self._nursery.start_soon(self._review_all)

    def _is_here(self, user: User) -> bool:
        return self._whereabouts.is_here(user)

    def _next(self) -> int | None:
        """Somebody is looking at the progress of a review, so it comes before any trend."""
        self._wanted = {user: game for user, game in self._wanted.items() if self._is_here(user)}
        self._trends = {u: t for u, t in self._trends.items() if self._is_here(u) and t.missing}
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

        record = page = await self._page(game)
        # It may have been finished while its request was reading.
        review = await self._store.disk.read(reviews.kept, game, EDITION)
        if review is None:
            moves = record.moves
            while page.more:
                page = await self._page(game, len(moves))
                moves += page.moves
            seed = seed_from(record.secret, record.entropy)
            played = PlayedGame(record.rules, len(record.entropy), seed, moves)
            review = await self._reviewer(played, on_hand)
            with suppress(Refusal):  # a full disk only means making it again
                self._store.disk.write(reviews.keeping(game, EDITION, review), promise=False)
        return GameReview(game, record.players, review)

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

    async def _page(self, game: int, start: int = 0) -> PastGame:
        record = await self._store.answer(GetGame(game, start))
        assert isinstance(record, PastGame)
        return record
