"""Who is connected and where, and going between the lobby and the tables."""

from collections.abc import Callable, MutableMapping

from loba_common.refusal import Refusal
from loba_protocol.tables import Left, WhyLeft
from loba_server.lobby.lobby import Lobby
from loba_server.storage.table_record import TableRecord
from loba_server.tables import seating
from loba_server.tables.by_name import ByName
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.user import User


class Whereabouts:
    def __init__(self, lobby: Lobby, tables: OpenTables) -> None:
        self.online: ByName[User] = ByName()
        self.screens: dict[str, User] = {}
        self.table_of: dict[User, Table] = {}
        self.on_arrive: list[Callable[[User], None]] = []
        self._lobby = lobby
        self._tables = tables

    def is_here(self, user: User) -> bool:
        return self._among(user).get(user.name or user.player) is user

    def arrive(self, user: User) -> None:
        """Put a user in the lobby, or back in their seat."""
        self._among(user)[user.name or user.player] = user
        table, owner = self._tables.seats.get(user.name, (None, ""))
        if table and owner == user.player:
            self.enter(user, table)
        else:
            self._lobby.admit(user)
        for listener in self.on_arrive:
            listener(user)

    def depart(self, user: User, *, coming_back: bool = False) -> None:
        """The user's link is gone; their seat is kept."""
        del self._among(user)[user.name or user.player]
        self._lobby.news.forget(user)
        self._lobby.release(user)
        table = self.table_of.pop(user, None)
        # A seat whose link is only being replaced is never shown as away.
        if table and not (coming_back and user.player in table.seat_of):
            with self._tables.guarding(table):
                table.release(user)

    def open_table(self, record: TableRecord, opener: User | None = None) -> Table:
        """Its players are taken to it: those who are connected now, the others when they come."""
        owners = {record.names[seat]: player for player, seat in record.humans.items()}
        users = [u for name in owners if (u := self.online.get(name)) and u.player == owners[name]]
        here = {user.player for user in users}
        for name, player in owners.items():
            # One who is here has the name, even if a stored seat's now looks like it.
            if (seat := self._tables.seats.get(name)) and (seat[1] == player or player not in here):
                raise Refusal("at_a_table")
        table = self._tables.open(record, opener)
        for user in users:
            if watched := self.table_of.get(user):
                self.dismiss(user, watched, "left")
        table.users |= {user.player: user for user in users}  # so that none is shown as away
        for user in users:
            self.enter(user, table)
        return table

    def enter(self, user: User, table: Table) -> None:
        self._lobby.release(user)
        self.table_of[user] = table
        with self._tables.guarding(table):
            table.admit(user)

    def dismiss(self, user: User, table: Table, why: WhyLeft) -> None:
        """For one who has no seat there."""
        self._send_to_lobby(user, why)
        table.release(user)

    def unseat(self, table: Table, seat: int, why: WhyLeft) -> None:
        user = table.users.get(table.record.chairs[seat].player or "")
        if list(table.seat_of.values()) == [seat] and table.record.host:
            if why == "removed" and table.worth_settling:
                table.rearrange(table.record.with_chair(seat, removed=True), quietly=True)
            self._tables.clear_away(table, first=lambda: self._send_to_lobby(user, why))
            return
        loses_result = why == "removed" and table.status != "finished"
        record = seating.vacated(table.record, seat, table.present, removed=loses_result)
        if why == "removed" and table.record.chairs[seat].player:
            record = seating.barring(record, table.record.names[seat], self.own_address(user))
        table.rearrange(record, quietly=user is not None)
        if user:
            self.dismiss(user, table, why)

    def remove_watcher(self, table: Table, user: User) -> None:
        record = seating.barring(table.record, user.name, self.own_address(user))
        table.rearrange(record, quietly=True)
        self.dismiss(user, table, "removed")

    def own_address(self, user: User | None) -> str:
        """Empty if keeping it out could keep out anybody else who is here."""
        if user is None or user.local:
            return ""
        others = (other for other in self.online.values() if other is not user)
        return "" if any(other.address == user.address for other in others) else user.address

    def vacate(self, table: Table, why: WhyLeft) -> None:
        """The table has closed, or put its game by."""
        for user in table.users.values():
            if self.table_of.get(user) is table:
                self._send_to_lobby(user, why)
        table.users.clear()

    def _among(self, user: User) -> MutableMapping[str, User]:
        return self.screens if user.screen else self.online

    def _send_to_lobby(self, user: User | None, why: WhyLeft) -> None:
        if user:
            del self.table_of[user]
            user.sent_away = why != "left"
            user.send(Left(why))
            self._lobby.admit(user)
