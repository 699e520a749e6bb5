"""One table, the only writer of its game. It waits for neither socket nor disk.

Its operations do not ask who wants them, so a person and a tournament run it alike.
"""

import logging
from collections.abc import Callable, Mapping
from typing import NamedTuple

import trio
from msgspec.structs import replace

from loba_common.game import apply
from loba_common.moves import AddSeat, AnyMove, Move, Reenter, Stop, TurnMove, Undo
from loba_common.refusal import Refusal
from loba_common.rules import MIN_SEATS
from loba_common.state import Game
from loba_protocol.lobby import Status
from loba_protocol.tables import Ending, SeatAsk
from loba_server import limits
from loba_server.people.directory import People
from loba_server.people.person import Person
from loba_server.people.user import User
from loba_server.tables import seating
from loba_server.tables.attendance import Attendance
from loba_server.tables.changes import Changes, EndedGame
from loba_server.tables.setup import Chair, TableSetup
from loba_server.tables.store import TableStore

log = logging.getLogger(__name__)


class Poll(NamedTuple):
    """A vote that is under way."""

    ending: Ending
    by: int
    basis: object  # people agree to the totals that they see, so it lapses when a hand is scored
    agreed: frozenset[int]


class Table:
    """Its fields are for reading. `on_position` hears of each new position of its game, and
    whether a turn begins with it.
    """

    def __init__(
        self,
        number: int,
        setup: TableSetup,
        game: Game | None,
        store: TableStore,
        people: People,
        changes: Changes,
        on_position: Callable[["Table", bool], None],
    ) -> None:
        self.number, self.setup, self.game = number, setup, game
        self.seat_of, self.lenders = setup.players, setup.lenders
        self.attendance = Attendance(number, setup, changes)
        self.asks: Mapping[int, SeatAsk] = {}  # by watcher
        self.poll: Poll | None = None
        self.want_rematch: tuple[int, ...] = ()
        self.moved_at = self.turn_began = trio.current_time()
        self._store, self._people, self._changes = store, people, changes
        self._on_position = on_position
        self._undos = 0
        self._credits = store.credits(setup.game) if game else {}  # own turns less others', by seat

    @property
    def status(self) -> Status:
        if self.game is None:
            return "waiting"
        return "playing" if self.game.winner is None else "finished"

    @property
    def playing(self) -> bool:
        return self.status == "playing"

    @property
    def host(self) -> int | None:
        return self.attendance.deputy or self.setup.host

    @property
    def names(self) -> tuple[str, ...]:
        name_of = self._people.name_of
        return tuple(name_of(c.person) if c.person else c.bot for c in self.setup.chairs)

    @property
    def watchers(self) -> list[User]:
        users = self.attendance.users.values()
        return [user for user in users if user.id not in self.seat_of and not user.screen]

    @property
    def still_in(self) -> set[int]:
        """The people, with those who may yet re-enter."""
        seats = {*self.game.seats_in, *self.game.offers} if self.game else set()
        return {person for person, seat in self.seat_of.items() if seat in seats}

    @property
    def holders(self) -> set[int]:
        """The owners of the seats that are still in, present or not, unless they have given up."""
        seats = {*self.game.seats_in, *self.game.offers} if self.game else set()
        chairs = (self.setup.chairs[seat] for seat in seats)
        return {chair.owner for chair in chairs if chair.owner and not chair.gave_up}

    def rearrange(self, setup: TableSetup) -> None:
        self._store.save_table(self.number, setup)
        self.setup, self.seat_of, self.lenders = setup, setup.players, setup.lenders
        if setup.game is None:
            self.game, self._credits, self.want_rematch = None, {}, ()
        self._changes.note_table(self.number)

    def merge(self, old: int, into: int) -> None:
        self.rearrange(seating.merged(self.setup, old, into))
        if poll := self.poll:
            agreed = frozenset(into if each == old else each for each in poll.agreed)
            self.poll = poll._replace(by=into if poll.by == old else poll.by, agreed=agreed)

    def set_asks(self, asks: Mapping[int, SeatAsk]) -> None:
        self.asks = asks
        self._changes.note_table(self.number)

    def ask_rematch(self, person: int) -> None:
        if self.status != "finished":
            raise Refusal("not_finished")
        self.want_rematch = tuple(dict.fromkeys((*self.want_rematch, person)))
        self._changes.note_table(self.number)

    def set_poll(self, poll: Poll | None) -> None:
        self.poll = poll
        self._changes.note_table(self.number)

    def restart_clocks(self) -> None:
        """After a time that must count against nobody's turn or grace."""
        self.moved_at = self.turn_began = trio.current_time()
        self.attendance.restart_clocks()

    def start(self) -> None:
        seating.check_waiting(self.setup)
        if len(self.setup.chairs) < MIN_SEATS:
            raise Refusal("too_few_players")
        for name, chair in zip(self.names, self.setup.chairs, strict=True):
            if not chair.accepted:
                raise Refusal("not_accepted", name=name)
        self.game = self.setup.deal.first_position()
        self.rearrange(replace(self.setup, game=self._store.add_game(self.setup)))
        log.info("Table %d starts: %s", self.number, ", ".join(self.names))
        self.moved_at = self.turn_began = trio.current_time()
        self._on_position(self, True)

    def move(self, seat: int, move: Move, seq: int | None = None, by: Person | None = None) -> None:
        """`by` is None for a bot's."""
        if seq is not None and seq != self._started().seq:
            raise Refusal("stale")
        if self.setup.kept:
            raise Refusal("game_kept")
        lender = self.setup.chairs[seat].lent_by
        if lender and by and move == Reenter(accept=True) and self.setup.rules.stake:
            raise Refusal("not_your_chips", name=self._people.name_of(lender))
        own = by is not None and (lender is None or (by.claims and by.asked_for == lender))
        self._advance(seat, move, own=bool(own))
        if self.setup.last_hand and self._started().phase == "hand_over":
            self.stop()

    def stop(self) -> None:
        """Settle the game as it stands. With no hand finished, drop it and wait again."""
        if self._started().sheet:
            self._advance(0, Stop())
            return
        log.info("Table %d drops its game", self.number)
        self._store.drop_game(self.setup.game)
        self.rearrange(seating.for_rematch(self.setup, self.attendance.present))

    def end_after_hand(self) -> None:
        """Make the hand in play the last. Between hands, that was the one just played."""
        if self._started().result:
            self.stop()
        else:
            self.rearrange(replace(self.setup, last_hand=True))

    def add_seat(self, chair: Chair) -> None:
        self._advance(0, AddSeat(), seating.with_late_seat(self.setup, chair))

    def _started(self) -> Game:
        if self.game is None:
            raise Refusal("not_started")
        return self.game

    def _advance(
        self, seat: int, move: AnyMove, setup: TableSetup | None = None, *, own: bool = False
    ) -> None:
        before = self._started()
        after = apply(before, seat, move)
        if isinstance(move, Undo):
            if self._undos >= limits.UNDOS_A_TURN:
                raise Refusal("too_many_undos", most=limits.UNDOS_A_TURN)
            self._undos += 1
        new_turn, credit = _turn_of(after) != _turn_of(before), 0
        if new_turn and isinstance(move, TurnMove):
            credit = 1 if own else -1
            self._credits[seat] = self._credits.get(seat, 0) + credit
        self._store.add_move(self.number, self.setup.game, seat, move, after, credit)
        self.game, self.moved_at = after, trio.current_time()
        if setup:
            self.rearrange(setup)
        if new_turn:
            self.turn_began, self._undos = self.moved_at, 0
        if after.winner is not None:
            winners = ", ".join(self.names[seat] for seat in after.winners)
            log.info("Table %d is won by %s", self.number, winners)
            away = frozenset(self.attendance.stood_in_for)
            unearned = frozenset(seat for seat, lead in self._credits.items() if lead <= 0)
            self._changes.note_ending(EndedGame(self.number, self.setup, after, away, unearned))
        elif before.result or after.result:  # only then can the totals or who is in change
            self._changes.note_table(self.number)
        self._on_position(self, new_turn)


def _turn_of(game: Game) -> tuple[int, int, bool]:
    """Changes with each new turn, where the pause between hands is a turn too."""
    return game.hand_no, game.turns_played, game.result is None
