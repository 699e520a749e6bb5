"""Whoever had a seat in a game hears how it ended."""

from loba_server.club.results import FinishedGame
from loba_server.people.mail import Mail
from loba_server.people.user import Online
from loba_server.tables.changes import EndedGame


class ResultNotices:
    def __init__(self, online: Online, mail: Mail) -> None:
        self._online, self._mail = online, mail

    def tell_result(self, table: int, finished: FinishedGame) -> None:
        """To all but those who are at the table to see it."""
        winners = tuple(p.name for p in finished.players if p.won)
        for player in finished.players:
            user = self._online.people.get(player.person or 0)
            if not player.person or player.bot or (user and user.table == table):
                continue
            if finished.outcome.pot:
                chips = f"{player.chips:+}"
                self._mail.tell(
                    player.person, "result_chips", table=table, names=winners, chips=chips
                )
            else:
                self._mail.tell(player.person, "result", table=table, names=winners)

    def tell_dropped(self, ended: EndedGame) -> None:
        for chair in ended.setup.chairs:
            if chair.owner and ended.game.rules.stake:
                self._mail.tell(chair.owner, "stakes_back", table=ended.table)
