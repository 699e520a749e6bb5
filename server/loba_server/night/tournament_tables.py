"""The tables of a round: taking the players to them, dealing, calling time, and their results.

After a kill any step may be half done, so each looks at what is there and does what is missing.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from loba_common.rules import MIN_SEATS
from loba_protocol.text import likeness
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.current_tournament import CurrentTournament
from loba_server.night.door import Door
from loba_server.night.pairings import BEST_SIZE
from loba_server.night.tournament import Entrant, Match, TournamentRecord, saving
from loba_server.storage.journal import Statement
from loba_server.storage.results import FinishedGame
from loba_server.storage.table_record import Chair, TableRecord
from loba_server.tables import seating
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table


class TournamentTables:
    def __init__(
        self, current: CurrentTournament, tables: OpenTables, whereabouts: Whereabouts, door: Door
    ) -> None:
        self._current = current
        self._tables = tables
        self._whereabouts = whereabouts
        self._door = door
        self._with_result: TournamentRecord | None = None

    def available(self, record: TournamentRecord) -> list[str]:
        """A phone may lock in the break, so only one who missed their last round must be here."""
        scores = (score for matches in record.rounds for match in matches for score in match.scores)
        came = {score.name: score.place > 0 for score in scores}

        def can_play(entrant: Entrant) -> bool:
            user = self._whereabouts.online.get(entrant.name)
            if user is None:
                return came.get(entrant.name, True) and not self._door.bans(entrant.name)
            return True

        return [each.name for each in record.entrants if not each.withdrawn and can_play(each)]

    def follow_entrants(self) -> None:
        """Like the records, a place belongs to a name, with whatever token it comes."""
        record = self._current.running
        for entrant in record.entrants:
            if user := self._whereabouts.online.get(entrant.name):
                record = record.with_entrant(replace(entrant, player=user.player))
        self._current.save(record)

    def clear(self, *, keeping: set[int | None]) -> None:
        for table in list(self._tables.by_number.values()):
            if not table.record.host and table.number not in keeping:
                self._tables.clear_away(table)

    def open(self) -> None:
        self.clear(keeping={match.table for match in self._current.running.matches})
        for index, match in enumerate(self._current.running.matches):
            if match.table is None:
                record = self._current.running
                table = self._open(record, match)
                match = replace(
                    match, table=table.number, missing=match.players, absent=match.players
                )
                self._current.save(record.with_match(index, match))

    def deal(self) -> None:
        for _, _, table in self._undecided():
            if table and table.game is None and len(table.record.chairs) >= MIN_SEATS:
                with self._tables.guarding(table):
                    table.start()

    def take_attendance(self) -> None:
        """Also settles a table that can have no result."""
        for index, match, table in self._undecided():
            if table and table.game:
                absent = _absent(match, table, at_the_end=False)
                gone = tuple(c.name for c in table.record.chairs if c.player and c.level)
                missing = _stand_in(match.missing, table)
                match = replace(match, missing=missing, absent=absent, gone=gone)
            else:
                came = table.record.names if table else _stayed(match, self._whereabouts)
                absent = tuple(name for name in match.absent if name not in came)
                match = replace(match, absent=absent).called_off()
            self._current.save(self._current.running.with_match(index, match))
            if table and table.game is None:
                self._tables.clear_away(table)

    def call_time(self) -> None:
        for _, _, table in self._undecided():
            if table and table.playing and not table.record.last_hand:
                with self._tables.guarding(table):
                    table.end_after_hand()

    def result_rows(self, finished: FinishedGame, _: TableRecord) -> Iterator[Statement]:
        """A game's points are stored in one step with its last move."""
        self._with_result = None
        if (record := self._current.record) and record.stage != "finished":
            for index, match, table in self._undecided():
                if table and table.record.game == finished.game:
                    match = replace(match, absent=_absent(match, table, at_the_end=True))
                    match = match.decided_by(finished, table.record.names)
                    self._with_result = record.with_match(index, match)
                    yield saving(self._with_result)

    def result_stored(self, *_: object) -> None:
        self._current.record, self._with_result = self._with_result or self._current.record, None

    def _undecided(self) -> Iterator[tuple[int, Match, Table | None]]:
        for index in range(len(self._current.running.matches)):
            if not (match := self._current.running.matches[index]).scores:
                yield index, match, self._tables.by_number.get(match.table or 0)

    def _open(self, record: TournamentRecord, match: Match) -> Table:
        plan, chairs = record.plan, []
        for name in match.players:
            if held := self._tables.seats.get(name):
                elsewhere, player = held
                if elsewhere.record.kept:  # the seat waits for them
                    self._whereabouts.dismiss(elsewhere.users[player], elsewhere, "left")
                else:
                    self._whereabouts.unseat(elsewhere, elsewhere.seat_of[player], "left")
            if entrant := record.entrant(name):
                chairs.append(Chair(name, entrant.player))
        with_bots = plan.bots and len(record.rounds) <= plan.rounds
        table = TableRecord(
            preset=plan.preset,
            rules=plan.rules,
            seats=max(len(chairs), BEST_SIZE if with_bots else 0),
            hints=plan.hints,
            turn_seconds=plan.turn_seconds,
            host="",
            chairs=tuple(chairs),
        )
        while len(table.chairs) < table.seats:
            table = seating.with_bot(table, plan.bots)
        return self._whereabouts.open_table(table)


def _stayed(match: Match, whereabouts: Whereabouts) -> list[str]:
    """Of a table that is no more. A link that is down just now counts against nobody who came."""
    came = (n for n in match.players if n not in match.missing or n in whereabouts.online)
    return [name for name in came if name not in match.gone]


def _stand_in(missing: tuple[str, ...], table: Table) -> tuple[str, ...]:
    """Nobody waits for those who are still missing, and they are given back."""
    away = {table.record.names[s]: p for p, s in table.seat_of.items() if p not in table.users}
    for player in {away[name] for name in missing if name in away} - table.stood_in_for:
        table.stand_in_for(player)
    return tuple(name for name in missing if name in away)


def _absent(match: Match, table: Table, *, at_the_end: bool) -> tuple[str, ...]:
    """Whoever walked out on the game, or has not been at it since its first hand."""
    game, record = table.game, table.record
    assert game
    seat_of = {likeness(name): seat for seat, name in enumerate(record.names)}

    def is_absent(name: str) -> bool:
        if (seat := seat_of.get(likeness(name))) is None:
            return True
        chair = record.chairs[seat]
        if chair.level:
            return name in match.absent or chair.removed or not game.out[seat]
        if at_the_end:
            return name in match.absent and chair.player in table.stood_in_for
        return name in match.absent and not (game.sheet and chair.player in table.present)

    return tuple(filter(is_absent, match.players))
