"""A player's page: getting in, coming back, and what it is told."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Struct, structs

from loba_client.model.actions import Action
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Page, Poster
from loba_client.model.learn.courses import COURSES
from loba_client.model.lobby.solo import SoloWishes, play_solo
from loba_client.model.play.playing import Playing
from loba_client.model.session.context import Venue
from loba_client.model.session.narration import Entry
from loba_client.net.questions import pick
from loba_client.net.tutor import Tutor
from loba_client.tasks import first_of
from loba_client.texts import Phrase
from loba_client.web import catching_up, drafts, html
from loba_client.web.controls import TIMELESS, Controls
from loba_client.web.kept import Bookmark, Draft, Learning, RecentChat, read_kept
from loba_client.web.stamp import stamp_of
from loba_client.web.tab import Arrival, Tab
from loba_client.web.template_data import TemplateData
from loba_client.web.wire import Flags, Tap
from loba_protocol.basics import Ping
from loba_protocol.lobby import Chat, Join, Leave, Presence, TableListed, TableUnlisted, Watch
from loba_protocol.messages import Message
from loba_protocol.people import Welcome
from loba_protocol.tables import Hint

# The commonest news changes only these regions.
_CHOOSING = ("piles", "foot")
_LISTING = ("room", "foot")
_SHOWN_IN: dict[type, tuple[str, ...]] = {
    Chat: ("top", "seats", "piles", "log"),
    Presence: ("room",),
    TableListed: _LISTING,
    TableUnlisted: _LISTING,
}


class PlayerTab(Tab):
    def __init__(self, arrival: Arrival) -> None:
        super().__init__(arrival)
        self._bookmark = read_kept(arrival.opening.kept, "bookmark", Bookmark)
        self._chat = read_kept(arrival.opening.kept, "chat", RecentChat)
        self._settled = False  # until then, what was kept is not replaced
        self._other_game = asyncio.Event()  # the tutorial is asked for, or given up
        self._wishes: SoloWishes | None = None
        self._missed: list[Entry] = []
        self._draft = read_kept(arrival.opening.kept, "draft", Draft)
        self._controls = Controls(self.client, lambda line: self.said.append(line))
        self._tutor: Tutor | None = None
        self._hints = 0
        self._stale = set(html.REGIONS["player"])
        self._offered: dict[str, Action] | None = None  # as last drawn, until anything changes
        self._replay_tick: asyncio.TimerHandle | None = None
        self.client.quit = self._other_game.set
        self.client.save_file, self.client.share = self._save_file, self._share
        self._follow_the_link()

    @property
    def worth_showing(self) -> bool:
        """Not the moment on the way back to a seat, nor that between a move and its answer."""
        client = self.client
        asking = client.question or client.dialog or client.progress
        in_between = self.session.moving and not client.warning  # which may say why it waits
        return bool(self._settled or asking or client.lesson) and not in_between

    async def run(self) -> None:
        learning = read_kept(self.arrival.opening.kept, "learning", Learning)
        while True:
            if learning.preset not in COURSES or self.link:
                await first_of(self._play_on_the_server(), self._other_game.wait())
                learning = Learning()
            self._change_venue("tutorial")
            tutor = self._tutor = Tutor(self.client, learning.preset)
            tutor.resume(learning.played)
            await first_of(tutor.run(), self._other_game.wait())
            given_up, self._tutor, learning = self._other_game.is_set(), None, Learning()
            self._wishes = None if given_up else SoloWishes(tutor.preset, level="easy")
            self._change_venue("solo" if self.identity.solo else "visiting")

    def tapped(self, tap: Tap) -> None:
        choosing = tap.do.startswith(("card:", "propose:")) and not self.client.advice
        offered = self._offered
        self._redraw(_CHOOSING if choosing else html.REGIONS["player"] if tap.do else ())
        if not tap.do or (
            tap.stamp != stamp_of(self.client, self.texts, self._hints) and tap.do not in TIMELESS
        ):
            return
        if self.session.moving and self.client.dialog is None and tap.do not in TIMELESS:
            return
        self._missed = []
        self.client.run(partial(self._controls.obey, tap, offered or self._controls.actions()))
        self._keep_the_replay_running()

    def _save_file(self, name: str, content: bytes) -> None:
        self.files[name] = content
        self.client.advice = Phrase("club.downloaded", name=name)

    def _share(self, poster: Poster) -> None:
        self.client.open(Page("poster", Phrase("club.share"), tuple, poster=poster))

    def _keep_the_replay_running(self, *, step: bool = False) -> None:
        if self._replay_tick:
            self._replay_tick.cancel()
        if isinstance(replay := self.client.dialog, Replay):
            if step:
                replay.run_on()
                self.changed()
            if seconds := replay.seconds_to_next_step:
                later = partial(self._keep_the_replay_running, step=True)
                self._replay_tick = asyncio.get_running_loop().call_later(seconds, later)

    def changed(self) -> None:
        self._redraw(html.REGIONS["player"])

    def _redraw(self, regions: Iterable[str]) -> None:
        self._stale.update(regions)
        self._offered = None
        self.wake()

    def heard(self, message: Message) -> None:
        self._hints += isinstance(message, Hint)
        if isinstance(message, Welcome) and not self._tutor:
            login = self.login  # from now on the role goes with this token, and no other
            code, login.organizer = login.organizer or login.token_organizer, None
            login.token_organizer = code if message.organizer else None
            if not self._settled:
                self._ask_where_we_are(message)
        self._redraw(_SHOWN_IN.get(type(message), html.REGIONS["player"]))

    def logged(self, entry: Entry) -> None:
        if self._settled or self.client.lesson:
            self.told.append(html.spoken(self.texts, entry))
        if entry.kind != "chat":
            self.changed()

    def regions(self) -> dict[str, str]:
        self._offered = self._controls.actions()
        data = TemplateData(self.client, self._offered, self._missed, self._controls.unread())
        stale, self._stale = self._stale, set()
        return html.regions(
            "player", self.texts, data, [r for r in html.REGIONS["player"] if r in stale]
        )

    def flags(self) -> Flags:
        flags, now, awaited = super().flags(), self.preferences.now, self.session.awaited
        flags.stamp, flags.scene = (
            stamp_of(self.client, self.texts, self._hints),
            TemplateData.scene_of(self.client),
        )
        flags.sound, flags.vibration = awaited and now.sound, awaited and now.vibration
        flags.chatting, flags.at_table = self._controls.chatting, self.session.table is not None
        flags.holds_back = flags.at_table or self._controls.way_back() is not None
        if isinstance(place := self.client.place, Playing):
            selection = place.selection
            flags.chosen = tuple(
                f"card:{n}" for n, s in enumerate(selection.hand.slots) if s.chosen
            )
            flags.lit = tuple(f"meld:{option.onto}" for option in selection.possible())
            flags.lit += ("pile:discards",) * selection.may_discard()
        if awaited and now.tab_title:
            flags.title = self.texts(Phrase("web.title_awaited"))
        return flags

    def to_keep(self) -> dict[str, Struct]:
        self.identity.organizer = self.login.token_organizer
        trouble = self.session.trouble
        if self._settled:
            self._chat = catching_up.recent_chat(self.client)
            displaced = trouble is not None and trouble.key == "link.replaced"
            mark = catching_up.bookmark_of(self.client)
            self._bookmark = structs.replace(mark, displaced=displaced)
            self._draft = drafts.draft_of(self.client, chatting=self._controls.chatting)
        tutor = self._tutor
        learning = Learning(tutor.preset, tuple(tutor.played)) if tutor else Learning()
        return super().to_keep() | {
            "bookmark": self._bookmark,
            "chat": self._chat,
            "learning": learning,
            "draft": self._draft,
        }

    def _follow_the_link(self) -> None:
        link, identity, login = self.link, self.identity, self.login
        if "solo" in link:
            identity.save("", link.get("name", "")[:64], link.get("token", "")[:256])
            login.password, identity.solo = link.get("password", "")[:256], True
            wished = [link.get(wish) for wish in SoloWishes._fields]
            with suppress(msgspec.ValidationError):
                self._wishes = msgspec.convert(wished, SoloWishes, strict=False)
        self.client.venue = "solo" if identity.solo else "visiting"
        self._draft = Draft() if link else self._draft
        login.name, login.code = identity.name, link.get("code", "")[:16] or None
        login.organizer = link.get("password" if "solo" in link else "organizer", "")[:256] or None
        login.token_organizer, login.on_signed_out = identity.organizer, self._signed_out
        login.other_token = identity.other_token
        login.lent = lambda: identity.lender is not None and not login.code

    def _signed_out(self) -> None:
        """The bookmark holds the hand."""
        self.signed_out, self._settled, self._missed = True, False, []
        self._bookmark, self._chat = Bookmark(), RecentChat()
        self.login.name, self.login.token_organizer = self.identity.name, self.identity.organizer

    async def _play_on_the_server(self) -> None:
        if self._bookmark.displaced and not self.link:
            take_back = Phrase("ask.take_back", name=self.identity.name)
            await pick(self.client, Phrase("link.replaced"), [take_back])
            self.login.returning = False
        if self.login.code and self.identity.token:
            name = self.identity.name
            answers = [Phrase("move.stay", name=name), Phrase("move.switch")]
            if not await pick(self.client, Phrase("move.whose", name=name), answers):
                self.login.code = None
        await (await self.enter()).stay()

    def _ask_where_we_are(self, welcome: Welcome) -> None:
        mark, outbox = self._bookmark, self.session.outbox
        if (mark.watching or mark.kept) and mark.table and not welcome.table:
            outbox.send((Watch if mark.watching else Join)(mark.table), on_error=lambda _: None)
        outbox.send(Ping(), self._settle)

    def _settle(self) -> None:
        """The server has by now told all about where the player is."""
        self._missed = catching_up.catch_up(self.client, self._bookmark, self._chat)
        self._controls.read_chat = (
            self._chat.lines[-1:] if self._missed else tuple(self.session.chat)[-1:]
        )
        self.told += (html.spoken(self.texts, entry) for entry in self._missed)
        self._settled = True
        wishes, self._wishes, invited_to = self._wishes, None, self.link.pop("table", "")
        if wishes:
            self.client.run(partial(play_solo, self.client, wishes))
        elif invited_to and invited_to != str(self.session.table and self.session.table.table):
            self._go_to(invited_to)
        else:
            self._controls.chatting = self._draft.chatting
            drafts.reopen(self.client, self._controls.actions(), self._draft)

    def _go_to(self, number: str) -> None:
        table, outbox = self.session.table, self.session.outbox
        if table and table.status == "finished":  # which holds nobody
            outbox.send(Leave(), lambda: outbox.send(Ping(), partial(self._go_to, number)))
            return
        join = self.client.actions().get(f"join:{number}")
        way_in = "join" if join and join.open else "watch"
        self.client.run(partial(self.client.do, f"{way_in}:{number}"))
        self.changed()

    def _change_venue(self, venue: Venue) -> None:
        self._other_game.clear()
        self._settled, self._bookmark, self._draft = False, Bookmark(), Draft()
        self.client.venue, self.client.lesson, self.client.progress = venue, None, ""
        self.session.forget_server()
