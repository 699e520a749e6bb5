"""Move a tournament on from stage to stage, as its clock, its tables and the organizer say."""

import logging
import math
import time
from collections.abc import Callable

import trio
from msgspec.structs import replace

from loba_common.refusal import Refusal
from loba_protocol.tournaments import MIN_PLAYERS, Step
from loba_server.night.current_tournament import CurrentTournament
from loba_server.night.pairings import SMALLEST_SIZE
from loba_server.night.tournament import TournamentRecord
from loba_server.night.tournament_tables import TournamentTables

log = logging.getLogger(__name__)

SEATED_SECONDS = 10  # to see who is at the table, and to add randomness to the deal
BREAK_SECONDS = 60
_SAVE_CLOCK_SECONDS = 15
_RETRY_SECONDS = 2


class Director:
    def __init__(
        self, current: CurrentTournament, tables: TournamentTables, tell: Callable[[], None]
    ) -> None:
        self._current = current
        self._tables = tables
        self._tell = tell
        self._alarm = trio.CancelScope()
        self._save_clock_at = trio.current_time() + _SAVE_CLOCK_SECONDS

    def wake(self, *_: object) -> None:
        if self._current.record and self._current.record.stage != "finished":
            self.rearm()

    def rearm(self, *_: object) -> None:
        self._alarm.cancel()

    async def run(self) -> None:
        while True:
            retry_at = math.inf if self.advance() else trio.current_time() + _RETRY_SECONDS
            due = self._current.due
            ticking = math.inf if due == math.inf else min(due, self._save_clock_at)
            wake_at = ticking if retry_at == math.inf else retry_at
            with trio.CancelScope(deadline=wake_at) as self._alarm:
                await trio.sleep_forever()

    def advance(self) -> bool:
        """Do all that is due. False if something must be tried again."""
        try:
            while self._current.record and self._step(self._current.record):
                pass
            if trio.current_time() >= self._save_clock_at:
                self._current.save_clock()
                self._save_clock_at = trio.current_time() + _SAVE_CLOCK_SECONDS
        except Refusal:  # the disk, or the number of tables
            return False
        except Exception:
            log.exception("The tournament hit a bug")
            return False
        finally:
            self._tell()
        return True

    def obey(self, step: Step) -> None:
        record, save = self._current.running, self._current.save
        match step, record.stage:
            case "next", "sign_up" | "break":
                self._seat_round(record)
            case "next", "seated":
                save(record, lasting=0)
            case "next", "playing" if record.held:
                save(replace(record, held=False))
            case "hold", "seated" | "playing" | "break" if record.rounds_left:
                save(replace(record, held=True), math.inf if record.stage == "break" else None)
            case "time", "playing":
                save(replace(record, time_up=True), lasting=math.inf)
            case "end", "playing":
                # A final that has begun stays a final.
                plan = record.plan
                if len(record.rounds) <= plan.rounds:
                    plan = replace(plan, rounds=len(record.rounds), final=False)
                save(replace(record, plan=plan, held=False))
            case "end", "seated":
                self._finish(replace(record, rounds=record.rounds[:-1]), linger=0)
            case "end", _:
                self._finish(record)
            case _:
                raise Refusal("wrong_stage")

    def _step(self, record: TournamentRecord) -> bool:
        """Whether the stage changed."""
        current, tables = self._current, self._tables
        is_due = current.due <= trio.current_time()
        if record.stage == "finished":
            if is_due:
                tables.clear(keeping=set())
                current.save(record, lasting=math.inf)
            return False
        tables.follow_entrants()
        match record.stage:
            case "sign_up":
                tables.clear(keeping=set())  # those of the last tournament
            case "seated":
                tables.open()
                if is_due:
                    tables.deal()
                    limit = record.plan.minutes * 60 or math.inf
                    current.save(replace(current.running, stage="playing"), lasting=limit)
            case "playing":
                self._play(time_up=is_due)
            case "break" if is_due:
                if len(tables.available(current.running)) >= SMALLEST_SIZE:
                    self._seat_round(current.running)
                else:
                    log.info("The tournament waits for the organizer: too few players are here")
                    self.obey("hold")
        assert current.record
        return current.record.stage != record.stage

    def _play(self, *, time_up: bool) -> None:
        if time_up:
            self.obey("time")
        self._tables.take_attendance()
        if self._current.running.time_up:
            self._tables.call_time()
        record = self._current.running
        if not all(match.scores for match in record.matches):
            return
        if record.rounds_left:
            lasting = math.inf if record.held else BREAK_SECONDS
            self._current.save(replace(record, stage="break", time_up=False), lasting)
        else:
            self._finish(record)

    def _seat_round(self, record: TournamentRecord) -> None:
        available = self._tables.available(record)
        if len(available) < (least := SMALLEST_SIZE if record.rounds else MIN_PLAYERS):
            raise Refusal("too_few_entrants", least=least, count=len(available))
        rounds = (*record.rounds, record.next_matches(available))
        record = replace(record, stage="seated", rounds=rounds, held=False)
        self._current.save(record, lasting=SEATED_SECONDS)
        log.info("Tournament %d: round %d is seated", record.number, len(rounds))

    def _finish(self, record: TournamentRecord, linger: float = BREAK_SECONDS) -> None:
        """The last tables linger, for a look at their scores."""
        record = replace(record, stage="finished", time_up=False, held=False)
        self._current.save(replace(record, ended=int(time.time())), lasting=linger)
        log.info("Tournament %d is won by %s", record.number, record.champion or "nobody")
