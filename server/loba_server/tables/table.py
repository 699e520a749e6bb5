"""One table: who is at it, and its game. It stores each change, then tells it, and never waits.

Its operations do not ask who wants them, so a person and a program run it alike.
"""

import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import trio
from msgspec.structs import replace

from loba_common.game import apply
from loba_common.moves import AddSeat, AnyMove, Move, Stop, Undo
from loba_common.refusal import Refusal
from loba_common.rules import MIN_SEATS
from loba_common.shuffle import commitment_to
from loba_common.state import Game
from loba_common.view import public_view, seen_from, view_of
from loba_protocol.framing import encode
from loba_protocol.lobby import Chat, ChatHistory, Status, TableRow
from loba_protocol.tables import Clock, Player, Proposal, Recap, SeatAsk, TableInfo
from loba_server import limits
from loba_server.storage.store import Store
from loba_server.storage.table_record import Chair, TableRecord
from loba_server.tables import seating
from loba_server.tables.user import User, broadcast

log = logging.getLogger(__name__)


def _nothing() -> None:
    pass


class Table:
    def __init__(self, number: int, record: TableRecord, game: Game | None, store: Store) -> None:
        self.number = number
        self.record = record
        self.game = game
        self.users: dict[str, User] = {}  # players, watchers and screens that are connected
        self.chat: deque[Chat] = deque(maxlen=limits.CHAT_HISTORY_LINES)
        self.opened_from = ""  # an address, until the server stops
        self.closed = False
        self.asks: dict[str, SeatAsk] = {}  # by watcher; whoever changes these two announces it
        self.proposal: Proposal | None = None
        self.seat_of = record.humans
        self.on_move: Callable[[], None] = _nothing
        self.on_change: Callable[[], None] = _nothing  # of who is here, or of its row
        self.on_finish: Callable[[], None] = _nothing

        self.moved_at = self.turn_began = trio.current_time()
        self.paused_at: float | None = self.moved_at if record.host else None
        self.away_since = dict.fromkeys(self.seat_of, self.moved_at)
        self.stood_in_for: set[str] = set()
        self._deputy: str | None = None  # has the host's role until the host is back
        self._undos = 0
        self._store = store

    @property
    def status(self) -> Status:
        if self.game is None:
            return "waiting"
        return "playing" if self.game.winner is None else "finished"

    @property
    def playing(self) -> bool:
        return self.status == "playing"

    @property
    def host(self) -> str:
        return self._deputy or self.record.host

    @property
    def worth_settling(self) -> bool:
        """Whether chips hang on its unfinished game, or somebody who is out awaits the result."""
        if not (self.game and self.game.sheet and self.playing and self.record.host):
            return False
        chairs = zip(self.record.chairs, self.game.out, strict=True)
        return self.game.pot > 0 or any(chair.player and out for chair, out in chairs)

    @property
    def row(self) -> TableRow:
        record, game = self.record, self.game
        seats = record.seats if game is None else len(record.chairs)
        progress = (game.scores, game.hand_no) if game else ((), 0)
        return TableRow(
            self.number, record.names, seats, record.preset, self.status, *progress, record.kept
        )

    @property
    def watchers(self) -> list[User]:
        return [u for u in self.users.values() if u.player not in self.seat_of and not u.screen]

    @property
    def present(self) -> set[str]:
        """A player who has walked away from a connected laptop is not."""
        return self.users.keys() - self.stood_in_for

    def has_waited_for(self, seat: int, seconds: float) -> bool:
        awaited = self.game is not None and seat in self.game.awaited
        return awaited and trio.current_time() - self.moved_at >= seconds

    def admit(self, user: User) -> None:
        self.stood_in_for.discard(user.player)
        self.users[user.player] = user
        self.announce(only_to=user if user.screen else None)
        if self.game:
            events = self.game.log[-limits.RECAP_EVENTS :]
            user.send(Recap(self.game.hand_no, events, self.game.sheet, self.game.went_out))
            user.send(view_of(self.game, self.seat_of.get(user.player)))
            self._announce_clock()
        if not user.screen:
            user.send(ChatHistory(tuple(self.chat)))

    def release(self, user: User) -> None:
        del self.users[user.player]
        self.announce(only_to=user if user.screen else None)

    def rearrange(self, record: TableRecord, *, quietly: bool = False) -> None:
        """Adopt a new record. `quietly` is for a caller that admits or releases a user next."""
        self._store.save_table(self.number, record)
        self.record, self.seat_of = record, record.humans
        if record.game is None:
            self.game = None
        if not quietly:
            self.announce()

    def stand_in_for(self, player: str) -> None:
        self.stood_in_for.add(player)
        self.announce()

    def welcome_back(self, player: str) -> None:
        if player in self.stood_in_for:
            self.stood_in_for.remove(player)
            self.announce()

    def count_idle_time(self) -> None:
        """Store how long it has been paused, so that a restart does not begin the count anew."""
        if self.paused_at is not None:
            now = trio.current_time()
            idle_seconds = self.record.idle_seconds + round(now - self.paused_at)
            self.rearrange(replace(self.record, idle_seconds=idle_seconds), quietly=True)
            self.paused_at = now

    def lend_host_role(self) -> None:
        self._deputy = next(player for player in self.seat_of if player in self.present)
        self.announce()

    def rematch(self, change: Callable[[TableRecord], TableRecord] = lambda same: same) -> None:
        if self.status != "finished":
            raise Refusal("not_finished")
        record = change(seating.for_rematch(self.record))
        self.rearrange(record)

    def start(self) -> None:
        seating.check_waiting(self.record)
        if len(self.record.chairs) < MIN_SEATS:
            raise Refusal("too_few_players")
        game = self.record.first_deal()
        self.record = self._store.start_game(self.number, self.record)
        self.game = game
        log.info("Table %d starts: %s", self.number, ", ".join(self.record.names))
        self.moved_at = self.turn_began = trio.current_time()
        self.announce()
        self._announce_game(game, new_turn=True)

    def move(self, seat: int, move: Move, seq: int | None = None) -> None:
        if seq is not None and seq != self._started().seq:
            raise Refusal("stale")
        if self.record.kept:
            raise Refusal("game_kept")
        # The stop is still due if the server died, or its disk failed, just as the hand ended.
        if self._stop_is_due():
            self.stop()
            return
        self._advance(seat, move, self.record)
        if self._stop_is_due():
            with suppress(Refusal):
                self.stop()

    def stop(self) -> None:
        """Settle the game as it stands. With no hand finished, drop it and wait again."""
        if self._started().sheet:
            self._advance(0, Stop(), self.record)
            return
        log.info("Table %d drops its game", self.number)
        record = seating.for_rematch(self.record)
        self._store.drop_game(self.number, record, self.record.game)
        self.record, self.seat_of, self.game = record, record.humans, None
        self.announce()

    def end_after_hand(self) -> None:
        """Make the hand in play the last. Between hands, that was the one just played."""
        if self._started().result:
            self.stop()
        else:
            self.rearrange(replace(self.record, last_hand=True))

    def add_seat(self, chair: Chair) -> None:
        self._advance(0, AddSeat(), seating.with_late_seat(self.record, chair))

    def _started(self) -> Game:
        if self.game is None:
            raise Refusal("not_started")
        return self.game

    def _stop_is_due(self) -> bool:
        return self.record.last_hand and self._started().phase == "hand_over"

    def _advance(self, seat: int, move: AnyMove, record: TableRecord) -> None:
        before = self._started()
        after = apply(before, seat, move)
        if isinstance(move, Undo) and self._undos >= limits.UNDOS_A_TURN:
            raise Refusal("too_many_undos", most=limits.UNDOS_A_TURN)
        self._store.add_move(self.number, record, seat, move, after)
        self.game = after
        self._undos += isinstance(move, Undo)
        if record is not self.record:
            self.record, self.seat_of = record, record.humans
            self.announce()
        if after.winner is not None:
            winners = ", ".join(record.names[seat] for seat in after.winners)
            log.info("Table %d is won by %s", self.number, winners)
            self.announce()
        self._announce_game(after, new_turn=_turn_of(after) != _turn_of(before))
        if after.winner is not None:
            self.on_finish()
        elif after.result != before.result or after.scores != before.scores:
            self.on_change()

    def _note(self, record: TableRecord) -> None:
        self.record = record
        with suppress(Refusal):  # a failing disk keeps nobody from their seat
            self._store.save_table(self.number, record)

    def _announce_game(self, game: Game, *, new_turn: bool) -> None:
        public = public_view(game)
        for user in self.users.values():
            view = seen_from(public, game, self.seat_of.get(user.player))
            user.channel.send(encode(view), at_once=True)
        self.moved_at = trio.current_time()
        if new_turn:
            self.turn_began, self._undos = self.moved_at, 0
            self._announce_clock()
        self.on_move()

    def _announce_clock(self) -> None:
        if self.record.turn_seconds and self.playing and self.paused_at is None:
            left = self.turn_began + self.record.turn_seconds - trio.current_time()
            broadcast(self.users.values(), Clock(max(0.0, left)), at_once=True)

    def announce(self, only_to: User | None = None) -> None:
        """Tell who is at the table. `only_to` is a screen, which is news to nobody else."""
        self._take_attendance()
        record = self.record
        info = TableInfo(
            table=self.number,
            you=None,
            host=self.seat_of.get(self.host, 0),
            rules=record.rules,
            players=tuple(map(self._describe, record.chairs)),
            seats=self.row.seats,
            preset=record.preset,
            status=self.status,
            watchers=tuple(user.name for user in self.watchers),
            hints=record.hints,
            turn_seconds=record.turn_seconds,
            commitment=commitment_to(record.secret),
            game=record.game,
            hosted=bool(record.host),
            memory_aids=record.memory_aids,
            last_hand=record.last_hand,
            kept=record.kept,
            asks=tuple(ask for player, ask in self.asks.items() if player in self.users),
            proposal=self.proposal,
            removed=tuple(bar.name for bar in record.barred),
        )
        for user in self.users.values():
            if only_to and user is not only_to:
                continue
            user.send(replace(info, you=self.seat_of.get(user.player)))
        self.on_change()

    def _describe(self, chair: Chair) -> Player:
        return Player(
            name=chair.name,
            bot=chair.level is not None,
            connected=chair.level is not None or chair.player in self.users,
            level=chair.level,
            stand_in=chair.player in self.stood_in_for,
            entropy=chair.entropy,
            removed=chair.removed,
        )

    def _take_attendance(self) -> None:
        now = trio.current_time()
        away = self.seat_of.keys() - self.present
        self.stood_in_for &= away
        if self.record.host not in away or self._deputy not in self.seat_of.keys() - away:
            self._deputy = None
        # A table that the server runs waits for nobody.
        if self.record.kept or (len(away) == len(self.seat_of) and self.record.host):
            self.paused_at = now if self.paused_at is None else self.paused_at
        elif self.paused_at is not None:
            # Time spent paused counts against nobody's grace and nobody's turn.
            self.paused_at, self.away_since = None, {}
            self.moved_at = self.turn_began = now
            if self.record.idle_seconds:
                self._note(replace(self.record, idle_seconds=0))
        self.away_since = {player: self.away_since.get(player, now) for player in away}


def _turn_of(game: Game) -> tuple[int, int, bool]:
    """Changes with each new turn, where the pause between hands is a turn too."""
    return game.hand_no, game.turns_played, game.result is None
