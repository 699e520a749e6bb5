"""Who is at a table, who is away from it, and for whom a bot stands in."""

import trio

from loba_protocol.tables import Left, WhyLeft
from loba_server.people.user import User
from loba_server.tables.changes import Changes
from loba_server.tables.setup import TableSetup


class Attendance:
    """People are in it by id."""

    def __init__(self, table: int, setup: TableSetup, changes: Changes) -> None:
        now = trio.current_time()
        self.users: dict[int, User] = {}  # players, watchers and screens that are connected
        self.stood_in_for: set[int] = set()
        self.away_since = dict.fromkeys(setup.players, now)
        # These two also have the owners of seats that they have left, or lost.
        self.gone_since = dict.fromkeys(setup.people, now)
        self.long_gone: set[int] = set()  # for the whole grace period; kept up only during a vote
        self.paused_at = None if setup.tournament else now
        self.deputy: int | None = None  # has the host's role until the host is back
        self._newcomers: list[User] = []
        self._table, self._changes = table, changes

    @property
    def present(self) -> set[int]:
        """A player who has walked away from a connected laptop is not."""
        return self.users.keys() - self.stood_in_for

    def admit(self, user: User) -> None:
        """Also for one who is here already, and is to be shown the game afresh."""
        self.stood_in_for.discard(user.id)
        self.users[user.id], user.table = user, self._table
        self._newcomers.append(user)
        self._moved(user)

    def release(self, user: User) -> None:
        del self.users[user.id]
        user.table = None
        self._moved(user)

    def dismiss(self, user: User, why: WhyLeft) -> None:
        self.release(user)
        user.sent_away = why != "left"
        user.send(Left(why))

    def dismiss_all(self, why: WhyLeft) -> None:
        for user in list(self.users.values()):
            self.dismiss(user, why)

    def stand_in_for(self, person: int) -> None:
        self.stood_in_for.add(person)
        self._changes.note_table(self._table)

    def welcome_back(self, person: int) -> None:
        if person in self.stood_in_for:
            self.stood_in_for.remove(person)
            self._changes.note_table(self._table)

    def give_up_on(self, person: int) -> None:
        self.long_gone.add(person)
        self._changes.note_table(self._table)

    def lend_host_role(self, to: int) -> None:
        self.deputy = to
        self._changes.note_table(self._table)

    def take_newcomers(self) -> list[User]:
        """Those who have come since this was last asked, and are still here."""
        newcomers, self._newcomers = dict.fromkeys(self._newcomers), []
        return [user for user in newcomers if self.users.get(user.id) is user]

    def call_roll(self, setup: TableSetup) -> bool:
        """Gives whether a pause has just ended."""
        now, players, was_paused = trio.current_time(), setup.players, self.paused_at is not None
        away = players.keys() - self.present
        self.stood_in_for &= set() if setup.kept else away
        if setup.host not in away or self.deputy not in players.keys() - away:
            self.deputy = None
        if not setup.kept and (setup.tournament or len(away) < len(players)):
            self.paused_at = None
        elif not was_paused:
            self.paused_at = now
        self.away_since = {person: self.away_since.get(person, now) for person in away}
        gone = setup.people - (players.keys() - away)
        self.gone_since = {person: self.gone_since.get(person, now) for person in gone}
        self.long_gone &= gone
        return was_paused and self.paused_at is None

    def restart_clocks(self) -> None:
        now = trio.current_time()
        self.away_since = dict.fromkeys(self.away_since, now)
        self.gone_since, self.long_gone = dict.fromkeys(self.gone_since, now), set()
        self.paused_at = None if self.paused_at is None else now

    def _moved(self, user: User) -> None:
        self._changes.note_move(user)
        self._changes.note_table(self._table)
