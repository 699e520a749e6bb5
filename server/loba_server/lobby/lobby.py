"""The room of those who are at no table, and the list of tables that they see."""

from loba_protocol.lobby import Presence, TableListed, TableRow, Tables, TableUnlisted
from loba_server.lobby.news import News
from loba_server.people.user import Online, User


class Lobby:
    def __init__(self, online: Online, news: News) -> None:
        self.users: dict[User, str] = {}  # in order of arrival, with the name that was told
        self._online, self._news = online, news
        self._rows: dict[int, TableRow] = {}

    def follow_move(self, user: User) -> None:
        """A screen is never in the room, and so goes on following the list from a table."""
        here = user in self._online and user.table is None and not (user.screen or user.outside)
        if here and (told := self.users.get(user)) != user.name:
            if told:
                self._news.tell(Presence(told, here=False))
            self.users[user] = user.name
            self._news.tell(Presence(user.name, here=True))
        elif not here and user in self.users:
            self._news.forget(user)
            self._news.tell(Presence(self.users.pop(user), here=False))
        elif user not in self._online:
            self._news.forget(user)

    def listing(self, user: User, *, follow: bool) -> Tables:
        if follow and (user in self.users or user.screen):
            self._news.follow(user)
        return Tables(tuple(self._rows.values()), tuple(self.users.values()))

    def list(self, row: TableRow) -> None:
        if row != self._rows.get(row.table):
            self._rows[row.table] = row
            self._news.tell(TableListed(row))

    def unlist(self, table: int) -> None:
        if self._rows.pop(table, None):
            self._news.tell(TableUnlisted(table))
