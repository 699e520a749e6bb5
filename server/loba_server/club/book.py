"""Every result enters the club's book here, and every change to one. All that follows is told."""

from collections.abc import Callable, Iterable
from sqlite3 import Connection

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.scorepads import ConfirmResult, VoidResult
from loba_server.club.debts import Debts
from loba_server.club.ratings import RatingPages
from loba_server.club.results import FinishedGame, Results, finished_game
from loba_server.people.directory import People
from loba_server.people.mail import Mail
from loba_server.people.profiles import Profiles
from loba_server.people.user import Online, User, notify
from loba_server.routes import Route, Routes
from loba_server.storage.database import Database


class Book:
    def __init__(
        self,
        db: Database,
        people: People,
        online: Online,
        results: Results,
        debts: Debts,
        ratings: RatingPages,
        profiles: Profiles,
        mail: Mail,
        log_act: Callable[[User, str, str, str], None],
        on_revised: Callable[[int, FinishedGame | None], None],
    ) -> None:
        self.routes: Routes = {
            ConfirmResult: Route(self._confirm, heavy=True),
            VoidResult: Route(self._void, heavy=True, for_organizer=True),
        }
        self._db, self._people, self._results, self._debts = db, people, results, debts
        self._ratings, self._profiles, self._mail = ratings, profiles, mail
        self._online, self._log_act, self._on_revised = online, log_act, on_revised
        self._lock = trio.Lock()  # so that no change is made to a result that is out of date

    def add(self, finished: FinishedGame) -> None:
        self._results.add(finished)
        self._debts.follow(None, finished)
        self._profiles.note_a_game(*(each.person for each in finished.players if each.person))
        for player in finished.players:
            if player.person and not player.confirmed:
                self._mail.tell(player.person, "written", game=finished.game)

    def tell_thrown_away(
        self, user: User, pad: int, players: set[int], totals: Iterable[tuple[str, int]]
    ) -> None:
        """So that nobody can make a lost game vanish unseen."""
        stood = ", ".join(f"{name} {total}" for name, total in totals)
        self._log_act(user, "thrown_away", str(pad), stood)
        for person in players - {user.id}:
            self._mail.tell(person, "thrown_away", name=user.name, table=pad, totals=stood)

    async def read(self, game: int) -> FinishedGame:
        while True:
            finished = await self._db.read(finished_game, game)
            # A merge may have come in between.
            if all(p.person in self._people.by_id for p in finished.players if p.person):
                return finished
            if finished == await self._db.read(finished_game, game):
                raise Refusal("damaged_game")

    async def correct(
        self, user: User, game: int, change: Callable[[FinishedGame], FinishedGame | None]
    ) -> None:
        async with self._lock:
            new = change(old := await self.read(game))
            self._revise(old, new)
        self._on_revised(game, new)
        kind, told = "corrected" if new else "voided", {user.id}
        notify([user], kind, game=game, name=user.name)
        for person in {each.person for each in (*old.players, *(new or old).players)} - told:
            if person:
                self._mail.tell(person, kind, game=game, name=user.name)
        self._log_act(user, kind, f"#{game}", " → ".join(map(_summary, filter(None, (old, new)))))

    async def _void(self, user: User, request: VoidResult) -> None:
        await self.correct(user, request.game, lambda _: None)

    async def _confirm(self, user: User, request: ConfirmResult) -> None:
        """The organizer's word is everybody's."""
        async with self._lock:
            old = await self.read(request.game)
            if not user.organizer and all(each.person != user.id for each in old.players):
                raise Refusal("not_your_game")
            players = (
                replace(each, confirmed=True) if user.organizer or each.person == user.id else each
                for each in old.players
            )
            if (new := replace(old, players=tuple(players))) == old:
                return
            self._revise(old, new)
        changed = {a.person for a, b in zip(old.players, new.players, strict=True) if a != b}
        if changed != {user.id}:
            self._log_act(user, "agreed", f"#{old.game}", _summary(new))
        for person in changed - {user.id}:
            self._mail.tell(person or 0, "agreed", game=old.game, name=user.name)
        others = map(self._online.people.get, {p.person or 0 for p in new.seats} - changed)
        notify(filter(None, others), "agreed", game=old.game, name=user.name)

    def _revise(self, old: FinishedGame, new: FinishedGame | None) -> None:
        self._results.revise(old, new)
        self._debts.follow(old, new)
        self._ratings.forget()


def _summary(finished: FinishedGame) -> str:
    return ", ".join(f"{each.name} {each.total}" for each in finished.seats)


def unconfirmed_games(db: Connection, person: int | None, most: int) -> list[FinishedGame]:
    """The latest first: a person's, or with None anybody's."""
    query = """SELECT DISTINCT game FROM finishers
    WHERE NOT confirmed AND person = coalesce(?, person) ORDER BY game DESC LIMIT ?"""
    return [finished_game(db, game) for (game,) in db.execute(query, (person, most)).fetchall()]
