"""One open page: a model, a link to the server, and what the page was last sent."""

import asyncio
import time
from typing import NamedTuple
from urllib.parse import parse_qsl

from msgspec import Struct, to_builtins

from loba_client.model.client import Client
from loba_client.model.session.narration import Entry
from loba_client.model.session.session import Session, SessionListener
from loba_client.net.address import Address
from loba_client.net.login import Login
from loba_client.net.questions import tell
from loba_client.net.reconnect import RETRY_SECONDS, Reconnector
from loba_client.texts import LANGUAGES, Phrase, ProblemError, Texts
from loba_client.web import limits
from loba_client.web.files import VERSION
from loba_client.web.kept import Identity, PagePreferences, PageSettings, read_kept
from loba_client.web.origins import is_loopback
from loba_client.web.wire import Flags, Opening, PageFrame, Tap
from loba_protocol.gateway import GatewayConfig
from loba_protocol.messages import Message


class Arrival(NamedTuple):
    config: GatewayConfig
    address: str  # the guest's own
    host: str  # by which they reached this machine
    language: str
    device: str
    opening: Opening


class Tab(SessionListener):
    def __init__(self, arrival: Arrival) -> None:
        kept = arrival.opening.kept
        self.arrival = arrival
        self.link = dict(parse_qsl(arrival.opening.link))
        self.identity = read_kept(kept, "identity", Identity)
        self.preferences = PagePreferences(
            read_kept(kept, "settings", PageSettings), arrival.language
        )
        if self.link.get("lang") in LANGUAGES:
            self.preferences.system_language = self.link["lang"]
        self.session = Session(limits.LOG_ENTRIES)
        self.client = Client(self.session, self.preferences)
        self.session.listeners.append(self)
        self.login = Login(self.client, self.identity, "", self.identity.password)
        self.login.extras = {"gateway": arrival.config.key, "address": arrival.address}
        self.login.extras["device"] = arrival.device
        self.login.window = arrival.opening.window or self.login.window
        self.login.returning = arrival.opening.returning and not self.link
        self.signed_out = False
        self.news = asyncio.Event()
        self.urgent = asyncio.Event()  # somebody is waiting for it
        self.told: list[str] = []
        self.said: list[str] = []
        self.files: dict[str, bytes] = {}
        self._taps = self._answered = 0
        self._expecting = False  # the server's answer to a tap
        self._tick: asyncio.TimerHandle | None = None  # of the tournament's clock
        self._sent = PageFrame()

    @property
    def texts(self) -> Texts:
        return Texts(self.preferences.language, "web")

    @property
    def worth_showing(self) -> bool:
        return True

    async def run(self) -> None:
        raise NotImplementedError

    def tapped(self, tap: Tap) -> None:
        raise NotImplementedError

    def hear_tap(self, tap: Tap) -> None:
        self._taps, self._expecting = self._taps + 1, True
        self.tapped(tap)
        self.wake()

    def regions(self) -> dict[str, str]:
        raise NotImplementedError

    def flags(self) -> Flags:
        now, language = self.preferences.now, self.preferences.language
        looks = now.theme, now.four_colours, now.large_cards
        offline = self.texts(Phrase("web.offline")), self.texts(Phrase("web.still_offline"))
        return Flags("", "", "Loba", language, VERSION, *looks, *offline)

    def to_keep(self) -> dict[str, Struct]:
        self.identity.password = self.login.password
        # A spare tab with no name yet must not wipe out the token that another has stored.
        mine = self.identity.token or self.signed_out
        known = {"identity": self.identity} if mine else {}
        return {"settings": self.preferences.now, **known}

    def frame(self) -> PageFrame:
        sent, frame = self._sent, PageFrame()
        changed = self.news.is_set()
        self.news.clear()
        self.urgent.clear()
        if not (changed and self.worth_showing):
            return frame
        keep = to_builtins(self.to_keep())
        self._sent = now = PageFrame(sent.regions | self.regions(), self.flags(), keep)
        frame.regions = {k: html for k, html in now.regions.items() if sent.regions.get(k) != html}
        frame.keep = {k: part for k, part in keep.items() if sent.keep.get(k) != part}
        frame.flags = None if now.flags == sent.flags else now.flags
        frame.told, frame.said, self.told, self.said = self.told, self.said, [], []
        frame.files, self.files = self.files, {}
        if self._answered != self._taps:
            frame.answered = self._answered = self._taps
        self._expecting &= self.session.outbox.busy
        if self._tick:
            self._tick.cancel()
        if self.session.tournament and (tick := self.session.tournament.seconds_to_tick):
            self._tick = asyncio.get_running_loop().call_later(tick, self.changed)
        if ends := self.session.turn_ends:
            frame.seconds = round(max(0, ends - time.monotonic()), 1)
        return frame

    def heard(self, message: Message) -> None:
        self.changed()

    def logged(self, entry: Entry) -> None:
        self.changed()

    def changed(self) -> None:
        self.wake()

    def wake(self) -> None:
        self.news.set()
        if self._expecting or self.session.table or not self._sent.flags:
            self.urgent.set()

    async def enter(self) -> Reconnector:
        config = self.arrival.config
        reconnector = Reconnector(self.client, Address(config.host, config.port), self.login)
        async with asyncio.timeout(limits.OUTSIDE_SECONDS):
            while True:
                try:
                    await reconnector.enter()
                    self.client.progress = ""
                    break
                except ProblemError as problem:
                    tell(self.client, problem.words)
                    await asyncio.sleep(RETRY_SECONDS[-1])
        self.session.friends_address = self._address_for_friends()
        return reconnector

    def _address_for_friends(self) -> str:
        """The one that worked for this guest, unless it works only on this machine."""
        offered = self.session.welcome.addresses if self.session.welcome else ()
        hosts = offered if self.session.public_url else (self.arrival.host, *offered)
        return next((h for h in hosts if not is_loopback(h)), "")
