"""Sit straight down against bots, or go on with the saved game."""

import asyncio

from loba_client.front import Front
from loba_client.narration import Entry
from loba_client.options import SOLO_BOTS, Options
from loba_client.session import Session
from loba_client.table_form import TableForm
from loba_client.texts import Phrase, ProblemError, refusal_phrase
from loba_common.refusal import Refusal
from loba_protocol.messages import Welcome
from loba_protocol.requests import AddBot, Leave, Ping, Start


class Solo:
    def __init__(self, options: Options, session: Session, welcome: Welcome) -> None:
        self.sitting_down = False
        self._options = options
        self._session = session
        self._form = TableForm(welcome)
        self._in_mid_game = asyncio.Event()
        try:
            self._form.set("preset", options.preset or self._form.preset)
            if options.hands is not None:
                self._form.set("max_hands", options.hands)
        except Refusal as refusal:
            raise ProblemError(refusal_phrase(refusal)) from None
        if welcome.table is None:
            self._sit_down()
        else:
            session.outbox.send(Ping(), self._saw_the_saved_table)

    async def settle_doubts(self, front: Front) -> None:
        """Runs until cancelled."""
        await self._in_mid_game.wait()
        choices = [Phrase("ask.resume"), Phrase("ask.start_anew")]
        if self._options.shapes_a_game and await front.pick(Phrase("ask.saved"), choices):
            self._sit_down()
        await asyncio.Future()

    def _saw_the_saved_table(self) -> None:
        if self._session.table and self._session.table.status == "playing":
            self._session.note(Entry(Phrase("news.resumed")))
            self._in_mid_game.set()
        else:
            self._sit_down()

    def _sit_down(self) -> None:
        outbox = self._session.outbox

        def fill_and_start() -> None:
            for _ in range(self._options.bots or SOLO_BOTS):
                outbox.send(AddBot(self._options.level))
            outbox.send(Start(), lambda: setattr(self, "sitting_down", False))

        if outbox.wire is None:
            return
        self.sitting_down = True
        if self._session.table:
            outbox.send(Leave())
        outbox.send(self._form.request(), fill_and_start)
