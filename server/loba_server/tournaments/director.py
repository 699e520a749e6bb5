"""Move a tournament on from stage to stage, as its clock, its tables and the organizer say."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.tournaments import MIN_PLAYERS, Step
from loba_server.alarm import Alarm
from loba_server.storage.database import Database
from loba_server.tournaments.current import CurrentTournament
from loba_server.tournaments.pairings import SMALLEST_SIZE
from loba_server.tournaments.round_tables import RoundTables
from loba_server.tournaments.tournament import Tournament

log = logging.getLogger(__name__)

SEATED_SECONDS = 10  # to see who is at the table, and to add randomness to the deal
BREAK_SECONDS = 60
_SAVE_CLOCK_SECONDS = 15
_RETRY_SECONDS = 2


class Director:
    def __init__(self, current: CurrentTournament, tables: RoundTables, db: Database) -> None:
        self._current, self._tables, self._db = current, tables, db
        self._alarm = Alarm()
        self._save_clock_at = trio.current_time() + _SAVE_CLOCK_SECONDS
        self._left_at_stall: float | None = None

    async def keep_time(self, look_again: Callable[[], None]) -> None:
        while True:
            await self._alarm.wait()
            look_again()

    def follow_stall(self) -> None:
        """The clock stands while the disk is stalled, since nobody can play."""
        if self._db.stalled:
            self._left_at_stall = self._current.seconds
        elif self._current.latest and self._left_at_stall is not None:
            self._current.save(self._current.latest, lasting=self._left_at_stall)

    def advance(self) -> None:
        """Take the next step, if one is due."""
        current, now = self._current, trio.current_time()
        if current.latest is None or self._db.stalled:
            return
        self._alarm.set(now + _RETRY_SECONDS)  # unless all goes well
        with suppress(Refusal):  # the server has too many tables
            self._step(current.latest)
            if current.due < math.inf and now >= self._save_clock_at:
                current.save_clock()
                self._save_clock_at = now + _SAVE_CLOCK_SECONDS
            self._alarm.set(
                math.inf if current.due == math.inf else min(current.due, self._save_clock_at)
            )

    def obey(self, step: Step) -> None:
        tournament, save = self._current.running, self._current.save
        match step, tournament.stage:
            case "next", "sign_up" | "break":
                self._seat_round(tournament)
            case "next", "seated":
                save(tournament, lasting=0)
            case "next", "playing" if tournament.held:
                save(replace(tournament, held=False))
            case "hold", "seated" | "playing" | "break" if tournament.rounds_left:
                save(
                    replace(tournament, held=True),
                    math.inf if tournament.stage == "break" else None,
                )
            case "time", "playing":
                save(replace(tournament, time_up=True), lasting=math.inf)
            case "end", "playing":
                # A final that has begun stays a final.
                plan = tournament.plan
                if len(tournament.rounds) <= plan.rounds:
                    plan = replace(plan, rounds=len(tournament.rounds), final=False)
                save(replace(tournament, plan=plan, held=False))
            case "end", "seated":
                self._finish(replace(tournament, rounds=tournament.rounds[:-1]), linger=0)
            case "end", _:
                self._finish(tournament)
            case _:
                raise Refusal("wrong_stage")

    def _step(self, tournament: Tournament) -> None:
        current, tables = self._current, self._tables
        is_due = current.due <= trio.current_time()
        if tournament.stage == "finished":
            if is_due:
                tables.clear(keeping=set())
                current.save(tournament, lasting=math.inf)
            return
        match tournament.stage:
            case "sign_up":
                tables.clear(keeping=set())  # those of the last tournament
            case "seated":
                tables.open()
                if is_due:
                    tables.deal()
                    limit = tournament.plan.minutes * 60 or math.inf
                    current.save(replace(current.running, stage="playing"), lasting=limit)
            case "playing":
                self._play(time_up=is_due)
            case "break" if is_due:
                if len(tables.available(current.running)) >= SMALLEST_SIZE:
                    self._seat_round(current.running)
                else:
                    log.info("The tournament waits for the organizer: too few players are here")
                    self.obey("hold")

    def _play(self, *, time_up: bool) -> None:
        if time_up:
            self.obey("time")
        self._tables.take_attendance()
        if self._current.running.time_up:
            self._tables.call_time()
        tournament = self._current.running
        if not all(match.scores for match in tournament.matches):
            return
        if tournament.rounds_left:
            lasting = math.inf if tournament.held else BREAK_SECONDS
            self._current.save(replace(tournament, stage="break", time_up=False), lasting)
        else:
            self._finish(tournament)

    def _seat_round(self, tournament: Tournament) -> None:
        available = self._tables.available(tournament)
        if len(available) < (least := SMALLEST_SIZE if tournament.rounds else MIN_PLAYERS):
            raise Refusal("too_few_entrants", least=least, count=len(available))
        rounds = (*tournament.rounds, tournament.next_matches(available))
        tournament = replace(tournament, stage="seated", rounds=rounds, held=False)
        self._current.save(tournament, lasting=SEATED_SECONDS)
        log.info("Tournament %d: round %d is seated", tournament.number, len(rounds))

    def _finish(self, tournament: Tournament, linger: float = BREAK_SECONDS) -> None:
        """The last tables linger, for a look at their scores."""
        tournament = replace(tournament, stage="finished", time_up=False, held=False)
        self._current.save(replace(tournament, ended=int(time.time())), lasting=linger)
        log.info("Tournament %d is over", tournament.number)
