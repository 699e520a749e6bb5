"""Requests at a table: who may ask it for which of its operations."""

import logging
import math

from loba_common.moves import Move
from loba_common.refusal import Refusal
from loba_common.view import view_of
from loba_protocol.lobby import Create
from loba_protocol.requests import HostRequest, SeatRequest
from loba_protocol.tables import (
    AddBot,
    AddEntropy,
    AskHint,
    Back,
    GiveSeat,
    Hint,
    Rematch,
    Remove,
    SeatGiven,
    StandIn,
    Start,
)
from loba_protocol.text import likeness
from loba_server.bots.workers.runner import BotRunner
from loba_server.config import Config
from loba_server.lobby.admission import Admission
from loba_server.lobby.identities import Identities
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.tables import seating
from loba_server.tables.open_tables import OpenTables
from loba_server.tables.table import Table
from loba_server.tables.user import User, broadcast

log = logging.getLogger(__name__)


class TableRequests:
    def __init__(
        self,
        config: Config,
        tables: OpenTables,
        whereabouts: Whereabouts,
        identities: Identities,
        admission: Admission,
        bot_runner: BotRunner,
    ) -> None:
        self._grace = config.grace
        self._presets = config.presets
        self._tables = tables
        self._whereabouts = whereabouts
        self._identities = identities
        self._admission = admission
        self._bot_runner = bot_runner

    def play(self, user: User, move: Move, seq: int | None) -> None:
        table, seat = self._seat(user)
        try:  # `guarding` is too dear to enter at every move
            table.move(seat, move, seq)
            table.welcome_back(user.player)
        except Refusal:
            raise
        except Exception:
            with self._tables.guarding(table, refusing=True):
                raise

    def as_player(self, user: User, request: SeatRequest) -> None:
        table, seat = self._seat(user)
        with self._tables.guarding(table, refusing=True):
            match request:
                case AddEntropy():
                    table.rearrange(seating.with_entropy(table.record, seat, request))
                case Back():
                    table.welcome_back(user.player)
                case StandIn():
                    owner = _owner(table, request.seat)
                    host_may = user.player == table.host and owner not in table.users
                    if not (host_may or table.has_waited_for(request.seat, self._grace)):
                        name = table.record.names[request.seat]
                        raise Refusal("too_soon", name=name, seconds=math.ceil(self._grace))
                    table.stand_in_for(owner)

    def as_host(self, user: User, request: HostRequest) -> None:
        table = self._table(user)
        check_host(table, user)
        with self._tables.guarding(table, refusing=True):
            match request:
                case AddBot():
                    table.rearrange(seating.with_bot(table.record, request.level))
                case Start():
                    table.start()
                case Rematch(change=Create() as change):
                    table.rematch(lambda same: seating.with_choices(same, change, self._presets))
                case Rematch():
                    table.rematch()
                case Remove():
                    seats = (
                        table.seat_of.values() if table.game else range(len(table.record.chairs))
                    )
                    if request.seat not in seats or request.seat == table.seat_of[user.player]:
                        raise Refusal("bad_seat")
                    self._whereabouts.unseat(table, request.seat, "removed")
                case GiveSeat():
                    self._give_seat(table, request.seat, likeness(request.name))

    async def hint(self, user: User, _: AskHint) -> None:
        table, seat = self._seat(user)
        game = table.game
        if not table.record.hints:
            raise Refusal("no_hints")
        if game is None:
            raise Refusal("not_started")
        view = view_of(game, seat)
        if not view.my_turn:
            raise Refusal("not_your_turn")
        user.send(Hint(game.seq, await self._bot_runner.advise(game.rules, view, game.log)))

    def _give_seat(self, table: Table, seat: int, to: str) -> None:
        """The watcher becomes the seat's absent owner."""
        if table.record.kept:  # the owner may be playing elsewhere, under that name
            raise Refusal("game_kept")
        if _owner(table, seat) in table.users:
            raise Refusal("not_away", name=table.record.names[seat])
        watcher = next((user for user in table.watchers if user.likeness == to), None)
        if watcher is None:
            raise Refusal("not_watching")
        name, token = table.record.names[seat], self._identities.new_token_for_seat(table, seat)
        log.info("%s's seat at table %d goes to %s", name, table.number, watcher.name)
        broadcast(table.users.values(), SeatGiven(name, to=watcher.name))
        self._whereabouts.depart(watcher)
        self._admission.welcome(watcher, name, token, table)

    def _table(self, user: User) -> Table:
        if user not in self._whereabouts.table_of:
            raise Refusal("not_at_a_table")
        return self._whereabouts.table_of[user]

    def _seat(self, user: User) -> tuple[Table, int]:
        table = self._table(user)
        if user.player not in table.seat_of:
            raise Refusal("not_seated")
        return table, table.seat_of[user.player]


def check_host(table: Table, user: User) -> None:
    if not table.host:
        raise Refusal("no_host")
    if user.player != table.host:
        raise Refusal("not_host", name=table.record.names[table.seat_of[table.host]])


def _owner(table: Table, seat: int) -> str:
    for player, owned in table.seat_of.items():
        if owned == seat:
            return player
    raise Refusal("bad_seat")
