"""One client's requests: check who is asking, pass each to where it belongs, and answer."""

import logging
import math
import time

import trio

from loba_common.moves import Move, TurnMove
from loba_common.refusal import Refusal
from loba_common.rules import MIN_SEATS
from loba_common.view import view_of
from loba_protocol import requests as rq
from loba_protocol.errors import error_for
from loba_protocol.framing import Frame, encode
from loba_protocol.messages import Chat, Hint, Ok
from loba_protocol.text import checked_chat, likeness
from loba_server import limits
from loba_server.lobby.admission import Admission
from loba_server.lobby.lobby import Lobby
from loba_server.storage import archive
from loba_server.tables import seating
from loba_server.tables.table import Table
from loba_server.tables.user import Channel, User, broadcast

log = logging.getLogger(__name__)


class Router:
    def __init__(self, channel: Channel, lobby: Lobby, admission: Admission) -> None:
        self.user: User | None = None
        self._channel = channel
        self._lobby = lobby
        self._admission = admission

    async def answer(self, frame: Frame) -> None:
        request_id = request = None
        try:
            request_id = rq.integer_field(frame, "id")
            request = rq.parse_request(frame)
            await self._handle(request, frame)
        except Refusal as refusal:
            self._channel.send(encode(error_for(refusal, request_id)))
        except Exception:
            self._contain_bug(request)
            self._channel.send(encode(error_for(Refusal("internal"), request_id)))
        else:
            if request_id is not None:
                self._channel.send(encode(Ok(request_id)))

    def end(self) -> None:
        if self.user and self._lobby.online.get(self.user.likeness) is self.user:
            log.info("%s is gone", self.user.name)
            self._lobby.depart(self.user)

    def _contain_bug(self, request: rq.Request | None) -> None:
        """Only a request that changes a table can have left it half changed."""
        changes_table = isinstance(request, Move | rq.HostRequest | rq.SeatRequest | rq.Leave)
        if changes_table and self.user and (table := self._lobby.table_of(self.user)):
            self._lobby.abandon_broken(table)
        else:
            log.exception("A request hit a bug")

    async def _handle(self, request: rq.Request, frame: Frame) -> None:
        user = self.user
        if user is None:
            if not isinstance(request, rq.Hello):
                raise Refusal("hello_first")
            self.user = await self._admission.admit(self._channel, request)
        elif isinstance(request, Move):
            table, seat = self._seat(user)
            seq = rq.integer_field(frame, "seq") if isinstance(request, TurnMove) else None
            table.move(seat, request, seq)
            table.welcome_back(user.player)
        elif isinstance(request, rq.Hello):
            raise Refusal("hello_twice")
        elif not isinstance(request, rq.Ping):
            await _keep_pace(user, request)
            match request:
                case rq.AskHint():
                    await self._hint(user)
                case _ if isinstance(request, rq.SeatRequest):
                    self._as_player(user, request)
                case _ if isinstance(request, rq.LobbyRequest):
                    self._in_lobby(user, request)
                case _ if isinstance(request, rq.HostRequest):
                    self._as_host(user, request)
                case _ if isinstance(request, rq.ArchiveRequest):
                    with self._lobby.store.transaction() as db:
                        user.send(archive.answer(db, request, int(time.time())))

    def _in_lobby(self, user: User, request: rq.LobbyRequest) -> None:
        lobby = self._lobby
        match request:
            case rq.ListTables():
                user.send(lobby.listing(user, follow=request.follow))
            case rq.Create():
                lobby.create(user, request)
            case rq.Join():
                lobby.join(user, request.table)
            case rq.Watch():
                lobby.watch(user, request.table)
            case rq.Leave():
                lobby.leave(user)
            case rq.Say():
                text = checked_chat(request.text)
                if user.chats.wait_for(1):
                    raise Refusal("chat_rate")
                user.chats.spend(1)
                broadcast(lobby.company_of(user), Chat(user.name, text))

    def _as_player(self, user: User, request: rq.SeatRequest) -> None:
        table, seat = self._seat(user)
        match request:
            case rq.AddEntropy():
                table.rearrange(seating.with_entropy(table.record, seat, request))
            case rq.Back():
                table.welcome_back(user.player)
            case rq.StandIn():
                owner, grace = _owner(table, request.seat), self._lobby.config.grace
                host_may = user.player == table.record.host and owner not in table.users
                if not (host_may or table.has_waited_for(request.seat, grace)):
                    name = table.record.names[request.seat]
                    raise Refusal("too_soon", name=name, seconds=math.ceil(grace))
                table.stand_in_for(owner)

    def _as_host(self, user: User, request: rq.HostRequest) -> None:
        table = self._table(user)
        record = table.record
        if user.player != record.host:
            raise Refusal("not_host", name=record.names[table.seat_of[record.host]])
        match request:
            case rq.AddBot():
                table.rearrange(seating.with_bot(record, request.level))
            case rq.Start():
                seating.check_waiting(record)
                if len(record.chairs) < MIN_SEATS:
                    raise Refusal("too_few_players")
                table.start()
            case rq.Rematch():
                if table.status != "finished":
                    raise Refusal("not_finished")
                table.rearrange(seating.for_rematch(record))
            case rq.Remove():
                removable = table.seat_of.values() if table.game else range(len(record.chairs))
                if request.seat not in removable or request.seat == table.seat_of[user.player]:
                    raise Refusal("bad_seat")
                self._lobby.unseat(table, request.seat, "removed")
            case rq.GiveSeat():
                if _owner(table, request.seat) in table.users:
                    raise Refusal("not_away", name=record.names[request.seat])
                self._admission.give_seat(table, request.seat, _watcher(table, request.name))

    async def _hint(self, user: User) -> None:
        table, seat = self._seat(user)
        game = table.game
        if not table.record.hints:
            raise Refusal("no_hints")
        if game is None:
            raise Refusal("not_started")
        view = view_of(game, seat)
        if not view.my_turn:
            raise Refusal("not_your_turn")
        user.send(Hint(game.seq, await self._lobby.bot_runner.advise(game.rules, view, game.log)))

    def _table(self, user: User) -> Table:
        table = self._lobby.table_of(user)
        if table is None:
            raise Refusal("not_at_a_table")
        return table

    def _seat(self, user: User) -> tuple[Table, int]:
        table = self._table(user)
        if user.player not in table.seat_of:
            raise Refusal("not_seated")
        return table, table.seat_of[user.player]


async def _keep_pace(user: User, request: rq.Request) -> None:
    """Slow down a flood of requests, which would cost the disk or other clients."""
    heavy = isinstance(request, rq.ArchiveRequest | rq.AskHint)
    cost = limits.HEAVY_REQUEST_COST if heavy else 1
    if wait := user.requests.wait_for(cost):
        await trio.sleep(wait)
    user.requests.spend(cost)


def _owner(table: Table, seat: int) -> str:
    for player, owned in table.seat_of.items():
        if owned == seat:
            return player
    raise Refusal("bad_seat")


def _watcher(table: Table, name: str) -> User:
    for user in table.watchers:
        if user.likeness == likeness(name):
            return user
    raise Refusal("not_watching")
