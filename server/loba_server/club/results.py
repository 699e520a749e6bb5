"""A game's result, stored whole so that reading it replays nothing."""

import logging
import time
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any, Literal

import msgspec
from msgspec import Struct

from loba_common.rules import MAX_SEATS, Rules
from loba_common.state import SheetRow
from loba_protocol.text import BOT_NAMES
from loba_server.club import standings
from loba_server.club.evenings import Evenings
from loba_server.people.directory import People
from loba_server.storage.database import Database, to_json
from loba_server.tables.changes import EndedGame
from loba_server.tables.stakes import Stake, stakes_of

log = logging.getLogger(__name__)

_FINISHERS = """SELECT person, coalesce(nullif(bot, ''), name, '?'), bot != '',
won, total, hands, points, reentries, chips, gave_up, earned
FROM finishers LEFT JOIN people ON id = person WHERE game = ? ORDER BY seat"""


class Finisher(Struct, frozen=True):
    person: int | None  # whose seat it was
    name: str
    bot: bool  # whether the result is a bot's
    won: bool
    total: int
    hands: int
    points: int
    reentries: int
    chips: int
    gave_up: bool = False
    earned: bool = True  # they played most of the seat's turns themselves


class Outcome(Struct, frozen=True):
    preset: str
    rules: Rules
    pot: int
    sheet: tuple[SheetRow, ...]
    stopped: bool = False
    coached: bool = False


class FinishedGame(Struct, frozen=True):
    game: int
    ended: int
    evening: int
    outcome: Outcome
    players: tuple[Finisher, ...]  # by seat, and then a bot for each win that was given up

    @property
    def seats(self) -> tuple[Finisher, ...]:
        return self.players[: len(self.outcome.sheet[-1].totals)]

    def __post_init__(self) -> None:
        winners = sum(player.won for player in self.players)
        if not winners or (winners > 1 and not self.outcome.stopped):
            raise ValueError("a game has one winner, unless it was stopped on a tie")


class Results:
    def __init__(self, db: Database, people: People) -> None:
        self._db, self._people = db, people
        self._evenings = Evenings(db.at_rest)

    def tonight(self) -> int:
        """The number of the evening to which a game that ended now would belong."""
        return self._evenings.at(int(time.time()))

    def add(self, ended: EndedGame) -> FinishedGame:
        setup, game, now = ended.setup, ended.game, int(time.time())
        assert setup.game
        stakes = stakes_of(setup, game)
        pot = sum(each.paid for each in stakes)
        outcome = Outcome(setup.preset, game.rules, pot, game.sheet, game.stopped, setup.coached)
        players = tuple(self._finishers(ended, stakes))
        finished = FinishedGame(setup.game, now, self._evenings.at(now), outcome, players)
        self._evenings.add(finished.evening, now)
        self._db.write_with(store, finished)
        return finished

    def merge(self, old: int, into: int) -> None:
        self._db.write("UPDATE finishers SET person = ? WHERE person = ?", into, old)
        self._db.write_with(standings.merge, old, into)

    def _finishers(self, ended: EndedGame, stakes: list[Stake]) -> Iterator[Finisher]:
        chairs, game = ended.setup.chairs, ended.game
        free_names = (name for name in BOT_NAMES if all(name != chair.bot for chair in chairs))
        for seat, (chair, stake) in enumerate(zip(chairs, stakes, strict=True)):
            rows = game.sheet[chair.since if stake.owner else 0 :]
            points = [added for row in rows if (added := row.points[seat]) is not None]
            yield Finisher(
                person=chair.owner,
                name=self._people.name_of(stake.owner)
                if stake.owner
                else chair.bot or next(free_names),
                bot=stake.owner is None,
                won=stake.wins,
                total=game.scores[seat],
                hands=len(points),
                points=sum(points),
                reentries=game.reentries[seat],
                chips=stake.takes * stake.wins - stake.paid,
                gave_up=stake.gave_up,
                earned=stake.owner is None or seat not in ended.unearned,
            )
        for seat, stake in enumerate(stakes):
            if stake.winner and stake.gave_up:
                yield Finisher(
                    None, next(free_names), True, True, game.scores[seat], 0, 0, 0, stake.takes
                )


def store(db: Connection, finished: FinishedGame) -> None:
    row = finished.game, finished.ended, finished.evening, to_json(finished.outcome)
    db.execute("INSERT INTO results VALUES (?, ?, ?, ?)", row)
    for at, p in enumerate(finished.players):
        seat = at if at < len(finished.seats) else MAX_SEATS + at
        bot = p.name if p.bot else ""
        figures = p.won, p.total, p.hands, p.points, p.reentries, p.chips, p.gave_up, p.earned
        db.execute(
            "INSERT INTO finishers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (finished.game, seat, p.person, bot, *figures),
        )
        if p.hands or p.won:  # or it is the seat of a latecomer, with no hand scored
            sums = 1, p.won and p.earned, p.hands, p.points, p.chips
            standings.count(db, finished.evening, 0 if p.bot else p.person or 0, bot, sums)


def finished_games(
    db: Connection,
    before: int | None = None,
    order: Literal["ASC", "DESC"] = "DESC",
    first: int = 0,
) -> Iterator[FinishedGame]:
    """By number, less any that is damaged."""
    # As bytes, or SQLite would fail the whole query on one text that is not UTF-8.
    rows = db.execute(
        f"""SELECT game, ended, evening, CAST(outcome AS BLOB) FROM results
        WHERE game >= ? AND game < ? ORDER BY game {order}""",
        (first, 2**63 - 1 if before is None else before),
    )
    for game, ended, evening, outcome in rows:
        players = tuple(map(_finisher, db.execute(_FINISHERS, (game,))))
        try:
            yield FinishedGame(
                game, ended, evening, msgspec.json.decode(outcome, type=Outcome), players
            )
        except (ValueError, msgspec.DecodeError):
            log.warning("The result of game %d is damaged, and is left out.", game)


def _finisher(row: tuple[Any, ...]) -> Finisher:
    person, name, bot, won, *figures, gave_up, earned = row
    return Finisher(person, name, bool(bot), bool(won), *(*figures, bool(gave_up), bool(earned)))


def played_together(db: Connection, one: int, other: int) -> bool:
    query = """SELECT 1 FROM finishers a JOIN finishers b USING (game)
    WHERE a.person = ? AND b.person = ? AND a.bot = '' AND b.bot = ''"""
    return db.execute(query, (one, other)).fetchone() is not None


def has_played(db: Connection, person: int) -> bool:
    query = "SELECT 1 FROM standings WHERE evening = ? AND person = ?"
    return db.execute(query, (standings.ALL_TIME, person)).fetchone() is not None
