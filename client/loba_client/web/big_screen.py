"""The page for a television: nobody touches it, and it shows each table's play in turn."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import count

from msgspec import Struct

from loba_client.tasks import first_of
from loba_client.web import html
from loba_client.web.kept import Identity, read_kept
from loba_client.web.tab import Arrival, Tab
from loba_client.web.template_data import TemplateData
from loba_client.web.wire import Flags, Tap
from loba_common.refusal import Refusal
from loba_protocol.club import GetStandings
from loba_protocol.lobby import Leave, Watch

LOOK_SECONDS = 2
LOOKS_AT_A_TABLE = 10


class BigScreen(Tab):
    def __init__(self, arrival: Arrival) -> None:
        super().__init__(arrival)
        self.login.extras["screen"] = True
        self.login.password = read_kept(arrival.opening.kept, "screen", Identity).password
        self.round = 0  # of showing what does not fit at once

    async def run(self) -> None:
        reconnector = await self.enter()
        await first_of(reconnector.stay(), self._look_around())

    def tapped(self, tap: Tap) -> None:
        if tap.do == "answer" and self.client.question:
            self.client.run(partial(self.client.answer, tap.text))
        self.news.set()

    def regions(self) -> dict[str, str]:
        data = TemplateData(self.client, {}, round=self.round)
        data.scene = "table"  # also between hands, where a player is shown everybody's cards
        return html.regions("tv", self.texts, data)

    def flags(self) -> Flags:
        flags = super().flags()
        flags.scene, flags.theme = "tv" if self.session.welcome else "entrance", "dark"
        return flags

    def to_keep(self) -> dict[str, Struct]:
        """Apart from the identity of any player who uses the same browser."""
        return {"screen": Identity(password=self.login.password)}

    async def _look_around(self) -> None:
        for look in count():
            await asyncio.sleep(LOOK_SECONDS if look else 0.2)
            self.round = look // LOOKS_AT_A_TABLE
            with suppress(Refusal):  # the link is down
                self._look(move_on=look % LOOKS_AT_A_TABLE == 0)

    def _look(self, *, move_on: bool) -> None:
        session, send = self.session, partial(self.session.outbox.send, on_error=lambda _: None)
        if move_on:
            send(GetStandings())
        playing = [n for n, row in session.listing.tables.items() if row.status == "playing"]
        shown = session.table.table if session.table else 0
        following = next((n for n in playing if n > shown), playing[0] if playing else 0)
        if following != shown and (move_on or not shown):
            if shown:
                send(Leave())
            if following:
                send(Watch(following))
