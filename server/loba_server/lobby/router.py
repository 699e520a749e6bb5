"""One connection's requests: pass each to its handler, and answer."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from loba_common.moves import Move, TurnMove
from loba_common.refusal import Refusal
from loba_protocol.basics import Ok, Ping
from loba_protocol.errors import error_for
from loba_protocol.framing import Frame, encode
from loba_protocol.people import Hello, Prove
from loba_protocol.requests import Request, integer_field, parse_request
from loba_server.lobby.admission import Admission
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.rate_limit import RateLimit
from loba_server.tables.outbox import Outbox
from loba_server.tables.user import User

log = logging.getLogger(__name__)

_QUICK = Move | Ping


class Route(NamedTuple):
    handler: Callable[[User, Any], Awaitable[None] | None]
    cost: int = 1  # a flood of requests, which would cost the disk or other clients, is slowed
    for_screens: bool = False


class Router:
    def __init__(
        self,
        channel: Outbox,
        admission: Admission,
        whereabouts: Whereabouts,
        play: Callable[[User, Move, int | None], None],
        routes: Mapping[type, Route],
        pace: RateLimit,
    ) -> None:
        self.user: User | None = None
        self._channel = channel
        self._admission = admission
        self._whereabouts = whereabouts
        self._play = play
        self._routes = routes
        self._pace = pace

    async def answer(self, frame: Frame) -> None:
        request_id = None
        try:
            request_id = integer_field(frame, "id")
            request = parse_request(frame)
            await self._handle(request, frame)
        except Refusal as refusal:
            self._channel.send(encode(error_for(refusal, request_id)), at_once=True)
        except Exception:
            log.exception("A request hit a bug")
            self._channel.send(encode(error_for(Refusal("internal"), request_id)))
        else:
            if request_id is not None:
                self._channel.send(encode(Ok(request_id)), at_once=isinstance(request, _QUICK))
        if self._channel.held:
            await self._channel.wait_until_empty()

    def end(self) -> None:
        if self.user and self._whereabouts.is_here(self.user):
            log.info("%s is gone", self.user.name or "A screen")
            self._whereabouts.depart(self.user)

    async def _handle(self, request: Request, frame: Frame) -> None:
        user = self.user
        if isinstance(request, Prove):
            self._channel.send(encode(await self._admission.prove(self._channel, request)))
        elif user is None:
            if not isinstance(request, Hello):
                raise Refusal("hello_first")
            self.user = await self._admission.admit(self._channel, request)
        elif isinstance(request, Move):
            seq = integer_field(frame, "seq") if isinstance(request, TurnMove) else None
            self._play(user, request, seq)
        elif isinstance(request, Hello):
            raise Refusal("hello_twice")
        elif not isinstance(request, Ping):
            if (route := self._routes.get(type(request))) is None:
                raise Refusal("unknown_type")
            if user.screen and not route.for_screens:
                raise Refusal("only_a_screen")
            await self._pace.wait(user.likeness, route.cost)
            self._pace.spend(user.likeness, route.cost)
            if pending := route.handler(user, request):
                await pending
