"""Tell everybody how the tournament stands, whenever that changes."""

import time

from msgspec.structs import replace

from loba_protocol.tournaments import TournamentInfo
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.night.current_tournament import CurrentTournament
from loba_server.storage.evenings import GAP_SECONDS
from loba_server.tables.user import User, broadcast


class TournamentNews:
    def __init__(self, current: CurrentTournament, whereabouts: Whereabouts) -> None:
        self._current = current
        self._rooms = whereabouts.online, whereabouts.screens
        self._told: object = None

    def now(self) -> TournamentInfo | None:
        """A finished one is news for the rest of its evening."""
        record = self._current.record
        if record is None or (record.ended and abs(time.time() - record.ended) > GAP_SECONDS):
            return None
        return TournamentInfo(
            number=record.number,
            plan=record.plan,
            stage=record.stage,
            round=len(record.rounds),
            standings=tuple(record.standings()),
            seconds=None if record.stage == "finished" else self._current.seconds,
            time_up=record.time_up,
            held=record.held,
            champion=record.champion,
        )

    def greet(self, user: User) -> None:
        if (news := self.now()) and (news.stage != "finished" or news.champion):
            broadcast([user], news)

    def tell(self) -> None:
        if news := self.now():
            gist = replace(news, seconds=None), news.seconds is not None and self._current.due
            if gist != self._told:
                self._told = gist
                broadcast([user for room in self._rooms for user in room.values()], news)
