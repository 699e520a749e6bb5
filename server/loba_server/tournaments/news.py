"""Tell everybody how the tournament stands, whenever that changes."""

import time

from msgspec.structs import replace

from loba_protocol.tournaments import TournamentInfo
from loba_server.club.evenings import GAP_SECONDS
from loba_server.people.directory import People
from loba_server.people.user import Online, User, broadcast
from loba_server.tables.open_tables import OpenTables
from loba_server.tournaments.current import CurrentTournament
from loba_server.tournaments.tournament import Tournament


class TournamentNews:
    def __init__(
        self, current: CurrentTournament, people: People, online: Online, tables: OpenTables
    ) -> None:
        self._tables = tables
        self._current, self._people, self._online = current, people, online
        self._told: object = None

    def greet(self, user: User) -> None:
        if (news := self._now()) and (news.stage != "finished" or news.champion):
            user.send(news)

    def tell(self) -> None:
        """If it has changed."""
        if news := self._now():
            gist = replace(news, seconds=None), news.seconds is not None and self._current.due
            if gist != self._told:
                self._told = gist
                broadcast(self._online.everyone, news)

    def _now(self) -> TournamentInfo | None:
        """A finished one is news for the rest of its evening."""
        latest, name_of = self._current.latest, self._people.name_of
        if latest is None or (latest.ended and abs(time.time() - latest.ended) > GAP_SECONDS):
            return None
        return TournamentInfo(
            number=latest.number,
            plan=latest.plan,
            stage=latest.stage,
            round=len(latest.rounds),
            standings=tuple(latest.standings(name_of).values()),
            seconds=None if latest.stage == "finished" else self._current.seconds,
            time_up=latest.time_up,
            held=latest.held,
            champion=name_of(champion) if (champion := latest.champion) else None,
            busy=tuple(map(name_of, self._busy(latest))),
        )

    def _busy(self, tournament: Tournament) -> list[int]:
        if tournament.stage not in ("sign_up", "break"):
            return []
        tables = (t for t in self._tables.by_number.values() if t.playing and not t.setup.kept)
        playing = {person for table in tables for person in table.still_in}
        return [e.person for e in tournament.entrants if e.person in playing and not e.withdrawn]
