"""Bots and the coach for an event loop."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from loba_common.advice import Advice, Level
from loba_common.events import Events
from loba_common.moves import Draw, LayOff, Move, PutDown, cards_of
from loba_common.rules import Rules
from loba_common.scoring import hand_points
from loba_common.view import View
from loba_server.bots import choose


class Thinkers:
    async def move(self, level: Level, rules: Rules, view: View, log: Events) -> Move:
        await trio.lowlevel.checkpoint()
        return choose(level, rules, view, log)

    async def advise(self, rules: Rules, view: View, log: Events) -> Advice:
        move = await self.move("hard", rules, view, log)
        if isinstance(move, PutDown | LayOff):
            points = hand_points(rules, cards_of(move))
            return Advice(move, "meld" if isinstance(move, PutDown) else "lay_off", points=points)
        return Advice(move, "draw_stock" if isinstance(move, Draw) else "throw_weakest")


@asynccontextmanager
async def open_thinkers() -> AsyncIterator[Thinkers]:
    yield Thinkers()
