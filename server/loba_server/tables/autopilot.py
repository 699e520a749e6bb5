"""What a table does by itself: bots' moves, stand-ins, the turn timer and a deputy host."""

import math
from collections.abc import Callable, Iterator

import trio

from loba_common.moves import Move, Reenter
from loba_common.refusal import Refusal
from loba_common.state import Game
from loba_common.view import view_of
from loba_server import limits
from loba_server.bots.workers.runner import BotRunner
from loba_server.config import Config
from loba_server.tables import seating
from loba_server.tables.table import Table

_STORAGE_RETRY_SECONDS = 2
_IDLE_GRACES = 2  # for one who is connected, and may only be thinking
_COUNT_IDLE_EVERY_SECONDS = 300
# With only bots left in, the score screen stays up for this many of their moves' delays.
_SCORE_SCREEN_DELAYS = 6


class Autopilot:
    """Sleeps until its next chore is due, so a table of present humans costs nothing."""

    def __init__(self, table: Table, bot_runner: BotRunner, config: Config) -> None:
        self._table = table
        self._bot_runner = bot_runner
        self._config = config
        self._alarm = trio.CancelScope()
        self.lifetime = trio.CancelScope()

    def rearm(self) -> None:
        if (due := self._next_due()) != self._alarm.deadline:
            self._alarm.deadline = due

    async def run(self, clear_away: Callable[[], None]) -> None:
        """Ends by clearing the table away, when it has been without humans for too long."""
        while True:
            with trio.CancelScope(deadline=self._next_due()) as self._alarm:
                await trio.sleep_forever()
            if self._next_due() > trio.current_time():
                continue
            try:
                if (paused_at := self._table.paused_at) is None:
                    await self._do_chore()
                elif paused_at + self._idle_time_left() <= trio.current_time():
                    return clear_away()
                else:
                    self._table.count_idle_time()
            except Refusal as refusal:
                if refusal.reason != "storage":
                    raise
                await trio.sleep(_STORAGE_RETRY_SECONDS)

    def _next_due(self) -> float:
        table = self._table
        if table.record.kept:
            return math.inf
        if table.paused_at is not None:
            return table.paused_at + min(self._idle_time_left(), _COUNT_IDLE_EVERY_SECONDS)
        all_here = not table.away_since and len(table.seat_of) == len(table.record.chairs)
        # Asked at every move, so it is kept cheap.
        if all_here and table.record.host and not table.record.turn_seconds:
            return math.inf
        chores = (*self._graces(), *self._turns())
        return min((self._deputy_due(), *(due for due, _ in chores)))

    def _idle_time_left(self) -> int:
        keep = limits.KEEP_GAME_SECONDS if self._table.playing else limits.KEEP_IDLE_TABLE_SECONDS
        return keep - self._table.record.idle_seconds

    def _deputy_due(self) -> float:
        table, game = self._table, self._table.game
        if table.host not in table.away_since:
            return math.inf
        if table.host in table.stood_in_for:
            return -math.inf
        if game and table.playing and not game.out[table.seat_of[table.host]]:
            return math.inf  # nothing is held up before their turn comes
        return table.away_since[table.host] + self._config.grace

    def _graces(self) -> Iterator[tuple[float, str]]:
        """An absent player's grace runs only while the table waits for them."""
        table, game = self._table, self._table.game
        for player, since in table.away_since.items():
            if game and table.seat_of[player] in game.awaited and player not in table.stood_in_for:
                yield max(since, table.turn_began) + self._config.grace, player
        # A whole round waits for a table that the server runs, so it waits for nobody twice.
        for player in () if table.record.host else table.seat_of.keys() & table.present:
            if game and table.seat_of[player] in game.awaited:
                timer, patience = table.record.turn_seconds, _IDLE_GRACES * self._config.grace
                yield table.turn_began + timer if timer else table.moved_at + patience, player

    def _turns(self) -> Iterator[tuple[float, int]]:
        """When a bot will move for each awaited seat."""
        table, game = self._table, self._table.game
        for seat in game.awaited if game else ():
            if self._is_automatic(seat):
                yield table.moved_at + self._bot_delay(), seat
            elif table.record.turn_seconds:
                time_up = table.turn_began + table.record.turn_seconds
                yield max(time_up, table.moved_at + self._bot_delay()), seat

    def _is_automatic(self, seat: int) -> bool:
        chair = self._table.record.chairs[seat]
        return chair.level is not None or chair.player in self._table.stood_in_for

    def _bot_delay(self) -> float:
        table, game = self._table, self._table.game
        if game is None or game.phase != "hand_over":
            return self._config.bot_delay
        if not all(map(self._is_automatic, {*game.seats_in, *game.offers})):
            return 0
        shown_until = table.turn_began + self._config.bot_delay * _SCORE_SCREEN_DELAYS
        return max(0, shown_until - table.moved_at)

    async def _do_chore(self) -> None:
        table, now = self._table, trio.current_time()
        if self._deputy_due() <= now:
            table.lend_host_role()
        elif overdue := [player for due, player in self._graces() if due <= now]:
            table.stand_in_for(overdue[0])
        elif game := table.game:
            _, seat = min(self._turns())
            move = await self._think(game, seat)
            # While the bot thought, the seat's owner may have come back, or everyone gone.
            still_due = any(due <= now for due, other in self._turns() if other == seat)
            if table.game is game and table.paused_at is None and still_due:
                table.move(seat, move)

    async def _think(self, game: Game, seat: int) -> Move:
        chair = self._table.record.chairs[seat]
        if chair.player and seat in game.offers:
            return Reenter(accept=game.rules.stake == 0)  # a bot never spends a person's chips
        level = chair.level or seating.DEFAULT_LEVEL
        return await self._bot_runner.move(level, game.rules, view_of(game, seat), game.log)
