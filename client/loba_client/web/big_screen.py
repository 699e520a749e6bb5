"""The page for a television: nobody touches it, and it shows each table's play in turn."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import count

from msgspec import Struct

from loba_client.tasks import first_of
from loba_client.web import html
from loba_client.web.big_screen_data import BigScreenData, in_play
from loba_client.web.kept import Identity, read_kept
from loba_client.web.tab import Arrival, Tab
from loba_client.web.wire import Tap
from loba_common.refusal import Refusal
from loba_common.view import View
from loba_protocol.club import GetStandings
from loba_protocol.lobby import Leave, ListTables, Watch
from loba_protocol.messages import Message
from loba_protocol.people import Welcome

LOOK_SECONDS = 2
LOOKS_AT_A_TABLE = 10
LOOKS_AT_A_PAGE = 4


class BigScreen(Tab):
    def __init__(self, arrival: Arrival) -> None:
        super().__init__(arrival)
        self.login.extras["screen"] = True
        self.login.password = read_kept(arrival.opening.kept, "screen", Identity).password
        self.pages_turned = 0
        self._between_tables = False

    @property
    def worth_showing(self) -> bool:
        """The empty felt must not flash between one table and the next."""
        return not self._between_tables

    async def run(self) -> None:
        reconnector = await self.enter()
        await first_of(reconnector.stay(), self._look_around())

    def tapped(self, tap: Tap) -> None:
        if tap.do == "answer" and self.client.question:
            self.client.run(partial(self.client.answer, tap.text))
        self.news.set()

    def heard(self, message: Message) -> None:
        # A watcher who reconnects is taken back to the table, and hears no more of the others.
        if isinstance(message, Welcome) and self.session.table:
            self.session.outbox.send(ListTables(follow=True))
        if isinstance(message, View):
            self._between_tables = False
        super().heard(message)

    def regions(self) -> dict[str, str]:
        return html.regions(
            "tv", self.texts, BigScreenData(self.client, self.pages_turned), html.REGIONS["tv"]
        )

    def to_keep(self) -> dict[str, Struct]:
        """Apart from the identity of any player who uses the same browser."""
        return {"screen": Identity(password=self.login.password)}

    async def _look_around(self) -> None:
        for look in count():
            await asyncio.sleep(LOOK_SECONDS if look else 0.2)
            self.pages_turned = look // LOOKS_AT_A_PAGE
            self._between_tables = False
            self.changed()
            with suppress(Refusal):  # the link is down
                self._look(move_on=look % LOOKS_AT_A_TABLE == 0)

    def _look(self, *, move_on: bool) -> None:
        session, send = self.session, partial(self.session.outbox.send, on_error=lambda _: None)
        if move_on:
            send(GetStandings())
        playing = sorted(n for n, row in session.listing.tables.items() if in_play(row))
        shown = session.table.table if session.table else 0
        following = next((n for n in playing if n > shown), playing[0] if playing else 0)
        if following != shown and (move_on or shown not in playing):
            if shown:
                send(Leave())
            if following:
                send(Watch(following))
                self._between_tables = shown in playing
