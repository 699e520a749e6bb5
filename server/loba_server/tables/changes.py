"""What a request or a timer has changed. The server follows it up once the change is whole."""

from typing import NamedTuple

from loba_common.state import Game
from loba_server.people.user import User
from loba_server.tables.setup import TableSetup


class EndedGame(NamedTuple):
    """With a winner, or else dropped unfinished."""

    table: int
    setup: TableSetup
    game: Game
    stood_in_for: frozenset[int] = frozenset()
    unearned: frozenset[int] = frozenset()  # seats most of whose turns were not their owner's


class Changes:
    def __init__(self) -> None:
        self.pending = False
        self.tables: dict[int, None] = {}  # by number, in order
        self.ended_games: list[EndedGame] = []
        self.moved: list[User] = []  # in, out, or to or from a table
        self.arrived: list[User] = []

    def note(self) -> None:
        self.pending = True

    def note_table(self, number: int) -> None:
        self.tables[number], self.pending = None, True

    def note_ending(self, ended: EndedGame) -> None:
        self.ended_games.append(ended)
        self.note_table(ended.table)

    def note_move(self, user: User) -> None:
        self.moved.append(user)
        self.pending = True

    def note_arrival(self, user: User) -> None:
        self.arrived.append(user)
        self.note_move(user)

    def take(self) -> "Changes":
        """Gives all that has been noted, and starts anew."""
        taken = Changes()
        taken.__dict__, self.__dict__ = self.__dict__, taken.__dict__
        return taken
