"""The room of those who are at no table, and the list of tables that they see."""

from loba_protocol.messages import Presence, TableListed, TableRow, Tables, TableUnlisted
from loba_server.tables.table import Table
from loba_server.tables.user import User, broadcast


class Lobby:
    def __init__(self) -> None:
        self.users: dict[User, None] = {}  # in order of arrival
        self._followers: set[User] = set()
        self._rows: dict[int, TableRow] = {}

    def admit(self, user: User) -> None:
        self.users[user] = None
        broadcast(self._followers, Presence(user.name, here=True))

    def release(self, user: User) -> None:
        if user in self.users:
            del self.users[user]
            self._followers.discard(user)
            broadcast(self._followers, Presence(user.name, here=False))

    def listing(self, user: User, *, follow: bool) -> Tables:
        if follow and user in self.users:
            self._followers.add(user)
        return Tables(tuple(self._rows.values()), tuple(other.name for other in self.users))

    def list(self, table: Table) -> None:
        if (row := table.row) != self._rows.get(table.number):
            self._rows[table.number] = row
            broadcast(self._followers, TableListed(row))

    def unlist(self, table: Table, _why: object) -> None:
        del self._rows[table.number]
        broadcast(self._followers, TableUnlisted(table.number))
