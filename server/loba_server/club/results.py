"""A game's result, stored whole so that reading it replays nothing."""

import logging
import time
from collections.abc import Callable, Container, Iterator, Sequence
from sqlite3 import Connection
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_common.rules import MAX_SEATS, Rules
from loba_common.state import Game, SheetRow
from loba_protocol.text import BOT_NAMES
from loba_server.club import standings
from loba_server.club.evenings import Evenings
from loba_server.people.directory import People
from loba_server.storage.database import Database, to_json
from loba_server.tables.changes import EndedGame
from loba_server.tables.setup import Chair
from loba_server.tables.stakes import stakes_of

log = logging.getLogger(__name__)

_FINISHERS = """SELECT person, coalesce(nullif(bot, ''), name, '?'), bot != '',
won, total, hands, points, reentries, chips, gave_up, earned, confirmed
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
    confirmed: bool = True  # or it was written down, and does not count for them yet


class Outcome(Struct, frozen=True):
    preset: str
    rules: Rules
    pot: int
    sheet: tuple[SheetRow, ...]
    stopped: bool = False
    coached: bool = False
    written: bool = False


class FinishedGame(Struct, frozen=True):
    game: int
    ended: int
    evening: int
    outcome: Outcome
    players: tuple[Finisher, ...]  # by seat, and then a bot for each win that was given up
    season: int = 1  # 0 between two

    @property
    def seats(self) -> tuple[Finisher, ...]:
        return self.players[: len(self.outcome.sheet[-1].totals)]

    def __post_init__(self) -> None:
        winners = sum(player.won for player in self.players)
        if not winners or (winners > 1 and not self.outcome.stopped):
            raise ValueError("a game has one winner, unless it was stopped on a tie")


class Results:
    def __init__(self, db: Database, people: People, open_season: Callable[[], int]) -> None:
        self._db, self._people, self._open_season = db, people, open_season
        self._evenings = Evenings(db.at_rest)

    def tonight(self) -> int:
        """The number of the evening to which a game that ended now would belong."""
        return self._evenings.at(int(time.time()))

    def dealt(self, ended: EndedGame) -> FinishedGame:
        setup = ended.setup
        assert setup.game
        new = self._new(setup.game, setup.preset, setup.chairs, ended.game, ended.unearned)
        return replace(new, outcome=replace(new.outcome, coached=setup.coached))

    def written(
        self, number: int, preset: str, chairs: Sequence[Chair], game: Game, agreed: Container[int]
    ) -> FinishedGame:
        new = self._new(number, preset, chairs, game, ())
        players = (replace(p, confirmed=p.bot or p.person in agreed) for p in new.players)
        return replace(new, outcome=replace(new.outcome, written=True), players=tuple(players))

    def corrected(self, old: FinishedGame, game: Game) -> FinishedGame:
        """With another sheet, on the organizer's word. Who sat where, and when, stays."""

        def chair(seat: int, player: Finisher) -> Chair:
            played = [n for n, row in enumerate(old.outcome.sheet) if row.points[seat] is not None]
            since = played[-player.hands] if 0 < player.hands < len(played) else 0
            theirs = Chair(player.person, gave_up=player.gave_up, since=since)
            return Chair(bot=player.name) if player.bot else theirs

        chairs = [chair(*each) for each in enumerate(old.seats)]
        unearned = {seat for seat, each in enumerate(old.seats) if not each.earned}
        new = self._new(old.game, old.outcome.preset, chairs, game, unearned)
        outcome = replace(old.outcome, pot=new.outcome.pot, sheet=game.sheet, stopped=game.stopped)
        return replace(old, outcome=outcome, players=new.players)

    def add(self, finished: FinishedGame) -> None:
        self._evenings.add(finished.evening, finished.ended)
        self._db.write_with(store, finished)

    def revise(self, old: FinishedGame, new: FinishedGame | None) -> None:
        """What it was stays in the database, for whoever has to look into it."""
        self._db.write(
            "INSERT INTO revised VALUES (?, ?, ?)", old.game, int(time.time()), to_json(old)
        )
        self._db.write_with(_count, old, -1)
        for table in ("results", "finishers"):
            self._db.write(f"DELETE FROM {table} WHERE game = ?", old.game)
        if new:
            self._db.write_with(store, new)

    def merge(self, old: int, into: int) -> None:
        self._db.write("UPDATE finishers SET person = ? WHERE person = ?", into, old)
        self._db.write_with(standings.merge, old, into)

    def _new(
        self,
        number: int,
        preset: str,
        chairs: Sequence[Chair],
        game: Game,
        unearned: Container[int],
    ) -> FinishedGame:
        now, pot = int(time.time()), sum(each.paid for each in stakes_of(chairs, game))
        outcome = Outcome(preset, game.rules, pot, game.sheet, game.stopped)
        players = tuple(self._finishers(chairs, game, unearned))
        return FinishedGame(
            number, now, self._evenings.at(now), outcome, players, self._open_season()
        )

    def _finishers(
        self, chairs: Sequence[Chair], game: Game, unearned: Container[int]
    ) -> Iterator[Finisher]:
        stakes = stakes_of(chairs, game)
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
                earned=stake.owner is None or seat not in unearned,
            )
        for seat, stake in enumerate(stakes):
            if stake.winner and stake.gave_up:
                yield Finisher(
                    None, next(free_names), True, True, game.scores[seat], 0, 0, 0, stake.takes
                )


def store(db: Connection, finished: FinishedGame) -> None:
    row = finished.game, finished.ended, finished.evening, to_json(finished.outcome)
    db.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?)", (*row, finished.season))
    for at, p in enumerate(finished.players):
        seat = at if at < len(finished.seats) else MAX_SEATS + at
        bot = p.name if p.bot else ""
        figures = p.won, p.total, p.hands, p.points, p.reentries, p.chips, p.gave_up, p.earned
        db.execute(
            "INSERT INTO finishers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (finished.game, seat, p.person, bot, *figures, p.confirmed),
        )
    _count(db, finished, 1)


def _count(db: Connection, finished: FinishedGame, sign: int) -> None:
    for p in finished.players:
        if p.confirmed and (p.hands or p.won):  # or it is a latecomer's seat, with no hand scored
            sums = tuple(sign * n for n in (1, p.won and p.earned, p.hands, p.points, p.chips))
            whose = (0, p.name) if p.bot else (p.person or 0, "")
            standings.count(db, finished.evening, finished.season, *whose, sums)


def finished_games(
    db: Connection,
    before: int | None = None,
    order: Literal["ASC", "DESC"] = "DESC",
    first: int = 0,
) -> Iterator[FinishedGame]:
    """By number, less any that is damaged."""
    # As bytes, or SQLite would fail the whole query on one text that is not UTF-8.
    rows = db.execute(
        f"""SELECT game, ended, evening, season, CAST(outcome AS BLOB) FROM results
        WHERE game >= ? AND game < ? ORDER BY game {order}""",
        (first, 2**63 - 1 if before is None else before),
    )
    for game, ended, evening, season, outcome in rows:
        players = tuple(map(_finisher, db.execute(_FINISHERS, (game,))))
        try:
            yield FinishedGame(
                game, ended, evening, msgspec.json.decode(outcome, type=Outcome), players, season
            )
        except (ValueError, msgspec.DecodeError):
            log.warning("The result of game %d is damaged, and is left out.", game)


def finished_game(db: Connection, game: int) -> FinishedGame:
    if (found := next(finished_games(db, min(game + 1, 2**63 - 1), first=game), None)) is None:
        raise Refusal("no_such_game")
    return found


def _finisher(row: tuple[Any, ...]) -> Finisher:
    person, name, bot, won, *figures = row
    return Finisher(person, name, bool(bot), bool(won), *(*figures[:-3], *map(bool, figures[-3:])))


def played_together(db: Connection, one: int, other: int) -> bool:
    query = """SELECT 1 FROM finishers a JOIN finishers b USING (game)
    WHERE a.person = ? AND b.person = ? AND a.bot = '' AND b.bot = ''"""
    return db.execute(query, (one, other)).fetchone() is not None


def has_played(db: Connection, person: int) -> bool:
    query = "SELECT 1 FROM standings WHERE evening = ? AND person = ?"
    return db.execute(query, (standings.ALL_TIME, person)).fetchone() is not None
