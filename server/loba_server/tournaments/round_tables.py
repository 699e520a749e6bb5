"""The tables of a round: taking the players to them, dealing, calling time, and their results.

Each step looks at what is there and does what is missing, so it may be taken again.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from loba_common.rules import MIN_SEATS
from loba_common.scorepad import Written
from loba_common.state import Game
from loba_server.club.pads import Pad, Pads
from loba_server.club.results import FinishedGame
from loba_server.people.mail import Mail
from loba_server.people.penalties import Penalties
from loba_server.people.user import Online
from loba_server.tables import seating
from loba_server.tables.changes import EndedGame
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.setup import Chair, TableSetup
from loba_server.tables.table import Table
from loba_server.tournaments.current import CurrentTournament
from loba_server.tournaments.pairings import BEST_SIZE
from loba_server.tournaments.tournament import Match, Tournament


class RoundTables:
    def __init__(
        self,
        current: CurrentTournament,
        tables: OpenTables,
        pads: Pads,
        online: Online,
        penalties: Penalties,
        mail: Mail,
    ) -> None:
        self._current, self._tables, self._mail = current, tables, mail
        self._pads = pads
        self._online, self._penalties = online.people, penalties

    def available(self, tournament: Tournament) -> list[int]:
        """A phone may lock in the break, so only one who missed their last round must be here."""
        matches = (match for matches in tournament.rounds for match in matches)
        came = {score.person: score.place > 0 for match in matches for score in match.scores}

        def can_play(person: int) -> bool:
            expected = came.get(person, True) and not self._penalties.has("ban", person)
            return expected or person in self._online

        return [e.person for e in tournament.entrants if not e.withdrawn and can_play(e.person)]

    def clear(self, *, keeping: set[int | None]) -> None:
        for table in list(self._tables.by_number.values()):
            if table.setup.tournament and table.number not in keeping:
                self._tables.clear_away(table)
        for number, pad in list(self._pads.by_number.items()):
            if pad.tournament and number not in keeping:
                self._pads.close(number)

    def open(self) -> None:
        self.clear(keeping={match.table for match in self._current.running.matches})
        for index, match in enumerate(self._current.running.matches):
            if match.table is None and match.written:
                self._save(index, replace(match, table=self._open_pad(match)))
            elif match.table is None:
                number = self._open(self._current.running, match).number
                self._save(
                    index, replace(match, table=number, missing=match.players, absent=match.players)
                )

    def deal(self) -> None:
        for _, _, table in self._undecided():
            if table and table.game is None and len(table.setup.chairs) >= MIN_SEATS:
                with self._tables.guarding(table):
                    table.start()

    def take_attendance(self) -> None:
        """Also settles a table that can have no result."""
        for index, match, table in self._undecided():
            if match.table in self._pads.by_number:
                continue
            if table and table.game:
                here = table.attendance.present if table.game.sheet else set()
                absent = _absent(match, table.setup, table.game, here)
                gone = tuple(c.person for c in table.setup.chairs if c.person and c.level)
                missing = _stand_in(match.missing, table)
                self._save(index, replace(match, missing=missing, absent=absent, gone=gone))
                continue
            came = table.setup.people if table else self._stayed(match)
            absent = tuple(person for person in match.absent if person not in came)
            self._save(index, replace(match, absent=absent).called_off())
            if table:
                self._tables.clear_away(table)

    def call_time(self) -> None:
        for _, _, table in self._undecided():
            if table and table.playing and not table.setup.last_hand:
                with self._tables.guarding(table):
                    table.end_after_hand()

    def add_result(self, ended: EndedGame, finished: FinishedGame) -> None:
        for index, match, _ in self._undecided() if ended.setup.tournament else ():
            if match.table == ended.table:
                here = set(match.players) - ended.stood_in_for
                absent = _absent(match, ended.setup, ended.game, here)
                self._save(index, replace(match, absent=absent).decided_by(finished))

    def add_written(self, pad: int, finished: FinishedGame | None) -> None:
        for index, match, _ in self._undecided():
            if match.table == pad and finished:
                played = {each.person for each in finished.seats}
                taken_off = tuple(each for each in match.players if each not in played)
                self._save(index, replace(match, absent=taken_off).decided_by(finished))
            elif match.table == pad:
                self._save(index, match.called_off())

    def _open_pad(self, match: Match) -> int:
        plan, chairs = self._current.running.plan, tuple(map(Chair, match.players))
        keeper = next((person for person in match.players if person in self._online), 0)
        written = Written(plan.rules, len(chairs))
        pad = Pad(
            preset=plan.preset, chairs=chairs, written=written, keeper=keeper, tournament=True
        )
        return self._pads.open(pad)

    def _save(self, index: int, match: Match) -> None:
        self._current.save(self._current.running.with_match(index, match))

    def _undecided(self) -> Iterator[tuple[int, Match, Table | None]]:
        latest = self._current.latest
        for index, match in enumerate(latest.matches if latest and not latest.ended else ()):
            if not match.scores:
                yield index, match, self._tables.by_number.get(match.table or 0)

    def _open(self, tournament: Tournament, match: Match) -> Table:
        for person in match.players:
            if (elsewhere := self._tables.with_seat_of(person)) and elsewhere.setup.kept:
                elsewhere.attendance.dismiss(self._online[person], "left")  # the seat waits
            elif elsewhere and elsewhere.playing and person in elsewhere.still_in:
                self._keep(elsewhere)
            elif elsewhere:
                self._tables.unseat(elsewhere, elsewhere.seat_of[person], "left")
        plan = tournament.plan
        with_bots = plan.bots and len(tournament.rounds) <= plan.rounds
        setup = TableSetup(
            preset=plan.preset,
            rules=plan.rules,
            seats=max(len(match.players), BEST_SIZE if with_bots else 0),
            hints=plan.hints,
            turn_seconds=plan.turn_seconds,
            tournament=True,
            chairs=tuple(map(Chair, match.players)),
        )
        while len(setup.chairs) < setup.seats:
            setup = seating.with_bot(setup, plan.bots)
        return self._tables.open(setup)

    def _keep(self, table: Table) -> None:
        self._tables.keep(table)
        for person in table.seat_of:
            self._mail.tell(person, "kept_for_tournament", table=table.number)

    def _stayed(self, match: Match) -> set[int]:
        """Of a table that is no more. A link that is down now counts against nobody who came."""
        came = {p for p in match.players if p not in match.missing or p in self._online}
        return came - set(match.gone)


def _stand_in(missing: tuple[int, ...], table: Table) -> tuple[int, ...]:
    """Nobody waits for those who are still missing, and they are given back."""
    here = table.attendance
    still = tuple(
        person for person in missing if person in table.seat_of and person not in here.users
    )
    for person in set(still) - here.stood_in_for:
        here.stand_in_for(person)
    return still


def _absent(match: Match, setup: TableSetup, game: Game, here: set[int]) -> tuple[int, ...]:
    """Whoever walked out on the game, or has not been `here` since its first hand."""

    def is_absent(person: int) -> bool:
        if (seat := setup.chair_of(person)) is None:
            return True
        if setup.chairs[seat].level:
            return person in match.absent or setup.chairs[seat].removed or not game.out[seat]
        return person in match.absent and person not in here

    return tuple(filter(is_absent, match.players))
