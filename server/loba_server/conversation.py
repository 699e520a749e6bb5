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
from loba_server import archive, limits, seating
from loba_server.door import Door
from loba_server.guest import Guest, Line, broadcast
from loba_server.lobby import Lobby
from loba_server.table import Table

log = logging.getLogger(__name__)


class Conversation:
    def __init__(self, line: Line, lobby: Lobby, door: Door) -> None:
        self.guest: Guest | None = None
        self._line = line
        self._lobby = lobby
        self._door = door

    async def answer(self, frame: Frame) -> None:
        request_id = request = None
        try:
            request_id = rq.integer_field(frame, "id")
            request = rq.parse_request(frame)
            await self._handle(request, frame)
        except Refusal as refusal:
            self._line.send(encode(error_for(refusal, request_id)))
        except Exception:
            self._contain_bug(request)
            self._line.send(encode(error_for(Refusal("internal"), request_id)))
        else:
            if request_id is not None:
                self._line.send(encode(Ok(request_id)))

    def end(self) -> None:
        if self.guest and self._lobby.online.get(self.guest.likeness) is self.guest:
            log.info("%s is gone", self.guest.name)
            self._lobby.depart(self.guest)

    def _contain_bug(self, request: rq.Request | None) -> None:
        """Only a request that changes a table can have left it half changed."""
        changes_table = isinstance(request, Move | rq.HostRequest | rq.SeatRequest | rq.Leave)
        if changes_table and self.guest and (table := self._lobby.table_of(self.guest)):
            self._lobby.abandon_broken(table)
        else:
            log.exception("A request hit a bug")

    async def _handle(self, request: rq.Request, frame: Frame) -> None:
        guest = self.guest
        if guest is None:
            if not isinstance(request, rq.Hello):
                raise Refusal("hello_first")
            self.guest = await self._door.admit(self._line, request)
        elif isinstance(request, Move):
            table, seat = self._seat(guest)
            seq = rq.integer_field(frame, "seq") if isinstance(request, TurnMove) else None
            table.move(seat, request, seq)
            table.welcome_back(guest.player)
        elif isinstance(request, rq.Hello):
            raise Refusal("hello_twice")
        elif not isinstance(request, rq.Ping):
            await _keep_pace(guest, request)
            match request:
                case rq.AskHint():
                    await self._hint(guest)
                case _ if isinstance(request, rq.SeatRequest):
                    self._as_player(guest, request)
                case _ if isinstance(request, rq.LobbyRequest):
                    self._in_lobby(guest, request)
                case _ if isinstance(request, rq.HostRequest):
                    self._as_host(guest, request)
                case _:
                    with self._lobby.store.transaction() as db:
                        guest.send(archive.answer(db, request, int(time.time())))

    def _in_lobby(self, guest: Guest, request: rq.LobbyRequest) -> None:
        lobby = self._lobby
        match request:
            case rq.ListTables():
                guest.send(lobby.listing(guest, follow=request.follow))
            case rq.Create():
                lobby.create(guest, request)
            case rq.Join():
                lobby.join(guest, request.table)
            case rq.Watch():
                lobby.watch(guest, request.table)
            case rq.Leave():
                lobby.leave(guest)
            case rq.Say():
                text = checked_chat(request.text)
                if guest.chats.wait_for(1):
                    raise Refusal("chat_rate")
                guest.chats.spend(1)
                broadcast(lobby.company_of(guest), Chat(guest.name, text))

    def _as_player(self, guest: Guest, request: rq.SeatRequest) -> None:
        table, seat = self._seat(guest)
        match request:
            case rq.AddEntropy():
                table.rearrange(seating.with_entropy(table.setup, seat, request))
            case rq.Back():
                table.welcome_back(guest.player)
            case rq.StandIn():
                owner, grace = _owner(table, request.seat), self._lobby.config.grace
                host_may = guest.player == table.setup.host and owner not in table.guests
                if not (host_may or table.has_waited_for(request.seat, grace)):
                    name = table.setup.names[request.seat]
                    raise Refusal("too_soon", name=name, seconds=math.ceil(grace))
                table.stand_in_for(owner)

    def _as_host(self, guest: Guest, request: rq.HostRequest) -> None:
        table = self._table(guest)
        setup = table.setup
        if guest.player != setup.host:
            raise Refusal("not_host", name=setup.names[table.seat_of[setup.host]])
        match request:
            case rq.AddBot():
                table.rearrange(seating.with_bot(setup, request.level))
            case rq.Start():
                seating.check_waiting(setup)
                if len(setup.chairs) < MIN_SEATS:
                    raise Refusal("too_few_players")
                table.start()
            case rq.Rematch():
                if table.status != "finished":
                    raise Refusal("not_finished")
                table.rearrange(seating.for_rematch(setup))
            case rq.Remove():
                removable = table.seat_of.values() if table.game else range(len(setup.chairs))
                if request.seat not in removable or request.seat == table.seat_of[guest.player]:
                    raise Refusal("bad_seat")
                self._lobby.unseat(table, request.seat, "removed")
            case rq.GiveSeat():
                if _owner(table, request.seat) in table.guests:
                    raise Refusal("not_away", name=setup.names[request.seat])
                self._door.give_seat(table, request.seat, _watcher(table, request.name))

    async def _hint(self, guest: Guest) -> None:
        table, seat = self._seat(guest)
        game = table.game
        if not table.setup.hints:
            raise Refusal("no_hints")
        if game is None:
            raise Refusal("not_started")
        view = view_of(game, seat)
        if not view.my_turn:
            raise Refusal("not_your_turn")
        guest.send(Hint(game.seq, await self._lobby.thinkers.advise(game.rules, view, game.log)))

    def _table(self, guest: Guest) -> Table:
        table = self._lobby.table_of(guest)
        if table is None:
            raise Refusal("not_at_a_table")
        return table

    def _seat(self, guest: Guest) -> tuple[Table, int]:
        table = self._table(guest)
        if guest.player not in table.seat_of:
            raise Refusal("not_seated")
        return table, table.seat_of[guest.player]


async def _keep_pace(guest: Guest, request: rq.Request) -> None:
    """Slow down a flood of requests, which would cost the disk or other clients."""
    heavy = isinstance(request, rq.ArchiveRequest | rq.AskHint)
    cost = limits.HEAVY_REQUEST_COST if heavy else 1
    if wait := guest.requests.wait_for(cost):
        await trio.sleep(wait)
    guest.requests.spend(cost)


def _owner(table: Table, seat: int) -> str:
    for player, owned in table.seat_of.items():
        if owned == seat:
            return player
    raise Refusal("bad_seat")


def _watcher(table: Table, name: str) -> Guest:
    for guest in table.watchers:
        if guest.likeness == likeness(name):
            return guest
    raise Refusal("not_watching")
