"""One connection's requests: pass each to its handler, follow it up, and answer."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from loba_common.moves import Move, TurnMove
from loba_common.refusal import Refusal
from loba_protocol.basics import Ok, Ping
from loba_protocol.errors import error_for
from loba_protocol.framing import Frame, encode
from loba_protocol.lobby import Say
from loba_protocol.people import Hello
from loba_protocol.requests import Request, integer_field, parse_request
from loba_server import limits
from loba_server.lobby.entrance import Entrance
from loba_server.people.outbox import Channel, Outbox
from loba_server.people.user import Online, User
from loba_server.rate_limit import RateLimit
from loba_server.routes import Routes
from loba_server.storage.database import Database

log = logging.getLogger(__name__)

_NEED_NO_DISK = Ping | Say


class Handlers(NamedTuple):
    """What all routers share."""

    db: Database
    online: Online
    entrance: Entrance
    play: Callable[[User, Move, int | None], None]
    routes: Routes
    follow_up: Callable[[], None]
    pace: RateLimit


class Router:
    __slots__ = ("_outbox", "_with", "user")

    def __init__(self, channel: Channel, handlers: Handlers) -> None:
        self.user: User | None = None
        self._outbox, self._with = Outbox(channel, handlers.db), handlers

    async def answer(self, frame: Frame) -> None:
        if self._outbox.closed:
            return
        request_id, urgent = None, True
        try:
            request_id = integer_field(frame, "id")
            request = parse_request(frame)
            if self._with.db.stalled and not isinstance(request, _NEED_NO_DISK):
                raise Refusal("storage")
            await self._handle(request, frame)
            answer: object = None if request_id is None else Ok(request_id)
            urgent = isinstance(request, _NEED_NO_DISK)
        except Refusal as refusal:
            answer = error_for(refusal, request_id)
        except Exception:
            log.exception("A request hit a bug")
            answer = error_for(Refusal("internal"), request_id)
        self._with.follow_up()
        if answer:
            self._outbox.send(encode(answer), urgent=urgent)

    def end(self) -> None:
        if self.user and self.user in self._with.online:
            log.info("%s is gone", self.user.name or "A screen")
            self._with.entrance.depart(self.user)
            self._with.follow_up()

    async def flush(self) -> None:
        """Until what waits for the disk has gone to the connection."""
        await self._with.db.committed()

    async def _handle(self, request: Request, frame: Frame) -> None:
        user, handlers = self.user, self._with
        if user is None:
            if not isinstance(request, Hello):
                raise Refusal("hello_first")
            self.user = await handlers.entrance.admit(self._outbox, request)
        elif isinstance(request, Move):
            seq = integer_field(frame, "seq") if isinstance(request, TurnMove) else None
            handlers.play(user, request, seq)
        elif isinstance(request, Hello):
            raise Refusal("hello_twice")
        elif not isinstance(request, Ping):
            await self._route(user, request)

    async def _route(self, user: User, request: Request) -> None:
        route, pace = self._with.routes[type(request)], self._with.pace
        if user.screen and not route.for_screens:
            raise Refusal("only_a_screen")
        if user.outside and not route.for_outsiders:
            raise Refusal("claim_waiting")
        if route.for_organizer and not user.organizer:
            raise Refusal("not_organizer")
        if route.for_host and not (user.organizer and user.local):
            raise Refusal("not_at_the_server")
        cost = limits.HEAVY_REQUEST_COST if route.heavy else 1
        await pace.wait(user.id, cost)
        pace.spend(user.id, cost)
        user.check_still_here()
        if pending := route.handler(user, request):
            await pending
