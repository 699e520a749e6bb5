"""What a table does by itself: bots' moves, stand-ins, the turn timer and a deputy host."""

import math
from collections.abc import Iterator

import trio
from msgspec.structs import replace

from loba_common.moves import Move, Reenter
from loba_common.state import Game
from loba_common.view import view_of
from loba_server import limits
from loba_server.alarm import Alarm
from loba_server.bots.workers.runner import BotRunner
from loba_server.config import Config
from loba_server.storage.database import Database
from loba_server.tables import seating
from loba_server.tables.table import Table

_IDLE_GRACES = 2  # for one who is connected, and may only be thinking
_COUNT_IDLE_EVERY_SECONDS = 300
# With only bots left in, the score screen stays up for this many of their moves' delays.
_SCORE_SCREEN_DELAYS = 6


class Autopilot:
    """Sleeps until its next chore is due, so a table of present humans costs nothing."""

    def __init__(self, table: Table, bot_runner: BotRunner, config: Config, db: Database) -> None:
        self._table, self._bot_runner, self._config, self._db = table, bot_runner, config, db
        self._alarm = Alarm()

    def rearm(self) -> None:
        self._alarm.set(self._next_due())

    async def do_next_chore(self) -> bool:
        """Waits for it. False once the table has been without people for too long."""
        self.rearm()
        await self._alarm.wait()
        table, now = self._table, trio.current_time()
        if self._next_due() > now:
            return True
        if (paused_at := table.attendance.paused_at) is None:
            await self._act()
        elif paused_at + self._idle_time_left() <= now:
            return False
        else:  # stored, so that a restart does not begin the count anew
            idle_seconds = table.setup.idle_seconds + round(now - paused_at)
            table.rearrange(replace(table.setup, idle_seconds=idle_seconds))
            table.restart_clocks()
        return True

    def _next_due(self) -> float:
        table, here = self._table, self._table.attendance
        if table.setup.kept or self._db.stalled:
            return math.inf
        if here.paused_at is not None:
            return here.paused_at + min(self._idle_time_left(), _COUNT_IDLE_EVERY_SECONDS)
        all_here = not here.away_since and len(table.seat_of) == len(table.setup.chairs)
        # Asked at every move, so it is kept cheap.
        if all_here and not (table.poll or table.setup.tournament or table.setup.turn_seconds):
            return math.inf
        chores = (*self._graces(), *self._turns(), *self._voters())
        return min((self._deputy_due(), *(due for due, _ in chores)))

    def _idle_time_left(self) -> int:
        keep = limits.KEEP_GAME_SECONDS if self._table.playing else limits.KEEP_IDLE_TABLE_SECONDS
        return keep - self._table.setup.idle_seconds

    def _deputy_due(self) -> float:
        table, game, here = self._table, self._table.game, self._table.attendance
        if (host := table.host) is None or host not in here.away_since:
            return math.inf
        if host in here.stood_in_for:
            return -math.inf
        if game and table.playing and not game.out[table.seat_of[host]]:
            return math.inf  # nothing is held up before their turn comes
        return here.away_since[host] + self._config.grace

    def _graces(self) -> Iterator[tuple[float, int]]:
        """An absent player's grace runs only while the table waits for them."""
        table, game, here = self._table, self._table.game, self._table.attendance
        for person, since in here.away_since.items():
            if game and table.seat_of[person] in game.awaited and person not in here.stood_in_for:
                yield max(since, table.turn_began) + self._config.grace, person
        # A whole round waits for a tournament's table, so it waits for nobody twice.
        for person in table.seat_of.keys() & here.present if table.setup.tournament else ():
            if game and table.seat_of[person] in game.awaited:
                timer, patience = table.setup.turn_seconds, _IDLE_GRACES * self._config.grace
                yield table.turn_began + timer if timer else table.moved_at + patience, person

    def _voters(self) -> Iterator[tuple[float, int]]:
        """When a vote has waited the whole grace period for each who is gone."""
        here = self._table.attendance
        for person in here.gone_since.keys() - here.long_gone if self._table.poll else ():
            yield here.gone_since[person] + self._config.grace, person

    def _turns(self) -> Iterator[tuple[float, int]]:
        """When a bot will move for each awaited seat."""
        table, game = self._table, self._table.game
        for seat in game.awaited if game else ():
            if self._is_automatic(seat):
                yield max(table.moved_at + self._bot_delay(), self._may_decline_at(seat)), seat
            elif table.setup.turn_seconds:
                time_up = table.turn_began + table.setup.turn_seconds
                yield max(time_up, table.moved_at + self._bot_delay()), seat

    def _may_decline_at(self, seat: int) -> float:
        """A stand-in that is called early must not put its player out of a staked game."""
        table, person = self._table, self._table.setup.chairs[seat].person
        if not (table.game and table.game.rules.stake and seat in table.game.offers and person):
            return -math.inf
        return table.attendance.away_since.get(person, -math.inf) + self._config.grace

    def _is_automatic(self, seat: int) -> bool:
        chair = self._table.setup.chairs[seat]
        return chair.level is not None or chair.person in self._table.attendance.stood_in_for

    def _bot_delay(self) -> float:
        table, game = self._table, self._table.game
        if game is None or game.phase != "hand_over":
            return self._config.bot_delay
        if not all(map(self._is_automatic, {*game.seats_in, *game.offers})):
            return 0
        shown_until = table.turn_began + self._config.bot_delay * _SCORE_SCREEN_DELAYS
        return max(0, shown_until - table.moved_at)

    async def _act(self) -> None:
        table, here, now = self._table, self._table.attendance, trio.current_time()
        if self._deputy_due() <= now:
            here.lend_host_role(next(each for each in table.seat_of if each in here.present))
        elif overdue := [person for due, person in self._graces() if due <= now]:
            here.stand_in_for(overdue[0])
        elif gone := [person for due, person in self._voters() if due <= now]:
            here.give_up_on(gone[0])
        elif game := table.game:
            _, seat = min(self._turns())
            move = await self._think(game, seat)
            # While the bot thought, the seat's owner may have come back, or everyone gone.
            still_due = any(due <= now for due, other in self._turns() if other == seat)
            if table.game is game and here.paused_at is None and still_due:
                table.move(seat, move)

    async def _think(self, game: Game, seat: int) -> Move:
        chair = self._table.setup.chairs[seat]
        if chair.person and seat in game.offers:
            return Reenter(accept=game.rules.stake == 0)  # a bot never spends a person's chips
        level = chair.level or seating.DEFAULT_LEVEL
        return await self._bot_runner.move(level, game.rules, view_of(game, seat), game.log)
