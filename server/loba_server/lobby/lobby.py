"""The room of those who are at no table, and the list of tables that they see."""

from loba_protocol.lobby import Presence, TableListed, TableRow, Tables, TableUnlisted
from loba_server.lobby.news import News
from loba_server.tables.table import Table
from loba_server.tables.user import User


class Lobby:
    def __init__(self, news: News) -> None:
        self.users: dict[User, None] = {}  # in order of arrival
        self.news = news
        self._rows: dict[int, TableRow] = {}

    def admit(self, user: User) -> None:
        if not user.screen:
            self.users[user] = None
            self.news.tell(Presence(user.name, here=True))

    def release(self, user: User) -> None:
        """A screen is never in the room, and so goes on following from a table."""
        if user in self.users:
            del self.users[user]
            self.news.forget(user)
            self.news.tell(Presence(user.name, here=False))

    def listing(self, user: User, *, follow: bool) -> Tables:
        if follow and (user in self.users or user.screen):
            self.news.follow(user)
        return Tables(tuple(self._rows.values()), tuple(other.name for other in self.users))

    def list(self, table: Table) -> None:
        if (row := table.row) != self._rows.get(table.number):
            self._rows[table.number] = row
            self.news.tell(TableListed(row))

    def unlist(self, table: Table, _why: object) -> None:
        del self._rows[table.number]
        self.news.tell(TableUnlisted(table.number))
