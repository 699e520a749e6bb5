"""A player's page: getting in, what its taps do, and what it is told."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Struct, structs

from loba_client.model.actions import Action, action
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu
from loba_client.model.learn.courses import COURSES
from loba_client.model.learn.retry import Retry
from loba_client.model.lobby.solo import SoloSetup, SoloWishes, play_solo
from loba_client.model.menus import menu_of
from loba_client.model.places import InLobby, Outside, Room
from loba_client.model.play.playing import Playing
from loba_client.model.play.scores import Scores
from loba_client.model.session.context import Venue
from loba_client.model.session.narration import Entry
from loba_client.model.table.pages import moves_page
from loba_client.net.questions import pick
from loba_client.net.tutor import Tutor
from loba_client.tasks import first_of
from loba_client.texts import LANGUAGES, Phrase
from loba_client.web import catching_up, drafts, gestures, html
from loba_client.web.dialog_taps import tap_in_dialog
from loba_client.web.kept import Bookmark, Draft, Learning, RecentChat, read_kept
from loba_client.web.stamp import stamp_of
from loba_client.web.tab import Arrival, Tab
from loba_client.web.template_data import TemplateData
from loba_client.web.wire import Flags, Tap
from loba_common.refusal import Refusal
from loba_protocol.basics import Ping
from loba_protocol.lobby import Chat, Join, Leave, Presence, TableListed, TableUnlisted, Watch
from loba_protocol.messages import Message
from loba_protocol.people import Welcome
from loba_protocol.reactions import REACTIONS
from loba_protocol.tables import Hint

# These change nothing at the table, so it does not matter what the player was looking at.
_TIMELESS = {"say", "chat", "menu", "close", "back", "language", "seen", "noted", "take_over"}
_TIMELESS |= {"order", *(f"react:{kind}" for kind in REACTIONS)}
# The commonest news changes only these regions.
_CHOOSING = ("piles", "hand", "foot")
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
        self._chatting = False
        self._tutor: Tutor | None = None
        self._hints = 0
        self._stale = set(html.REGIONS["player"])
        self._offered: dict[str, Action] | None = None  # as last drawn, until anything changes
        self._replay_tick: asyncio.TimerHandle | None = None
        self._read_chat: tuple[Chat, ...] = ()  # the last line that was looked at, if any
        self.client.quit = self._other_game.set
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
            tap.stamp != stamp_of(self.client, self.texts, self._hints) and tap.do not in _TIMELESS
        ):
            return
        if self.session.moving and self.client.dialog is None and tap.do not in _TIMELESS:
            return
        self._missed = []
        self.client.run(partial(self._obey, tap, offered or self._actions()))
        self._keep_the_replay_running()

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
        self._offered = self._actions()
        data = TemplateData(self.client, self._offered, self._missed, self._unread())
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
        flags.chatting, flags.at_table = self._chatting, self.session.table is not None
        flags.holds_back = flags.at_table or self._way_back() is not None
        if isinstance(place := self.client.place, Playing):
            flags.lit = tuple(f"meld:{option.onto}" for option in place.selection.possible())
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
            self._draft = drafts.draft_of(self.client, chatting=self._chatting)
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
        login.organizer = link.get("organizer", "")[:256] or None
        login.token_organizer, login.on_signed_out = identity.organizer, self._signed_out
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
        self._read_chat = self._chat.lines[-1:] if self._missed else tuple(self.session.chat)[-1:]
        self.told += (html.spoken(self.texts, entry) for entry in self._missed)
        self._settled = True
        wishes, self._wishes, invited_to = self._wishes, None, self.link.pop("table", "")
        if wishes:
            self.client.run(partial(play_solo, self.client, wishes))
        elif invited_to and invited_to != str(self.session.table and self.session.table.table):
            self._go_to(invited_to)
        else:
            self._chatting = self._draft.chatting
            drafts.reopen(self.client, self._actions(), self._draft)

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

    def _actions(self) -> dict[str, Action]:
        return self.client.actions() | {each.name: each for each in self._own_actions()}

    def _own_actions(self) -> Iterator[Action]:
        """What a terminal has flags for, or room for on the screen."""
        client, learning = self.client, self.client.venue == "tutorial"
        idle = isinstance(client.place, Outside | InLobby) and not learning
        yield action("learn", self._other_game.set, idle)
        in_the_lobby = isinstance(client.place, InLobby)
        yield action("solo", lambda: client.open(SoloSetup(client).menu), in_the_lobby)
        yield action("quit", self._other_game.set, learning, "stop_learning")
        yield action("moves", client.opener(moves_page), self.session.view)

    def _way_back(self) -> str | None:
        """The tap that closes what is open."""
        client, dialog = self.client, self.client.dialog
        if client.question or dialog:
            fixed = client.question or (dialog if isinstance(dialog, Menu) else None)
            return None if fixed and fixed.required else "close"
        if self._chatting:
            return "chat"
        if isinstance(client.place, Retry):
            return "review"
        return "flip" if isinstance(client.place, Scores) and client.place.showing_melds else None

    def _unread(self) -> int:
        """How many lines of chat have not been looked at."""
        lines = list(self.session.chat)
        if self._chatting:
            self._read_chat = tuple(lines[-1:])
        read = next((lines.index(line) + 1 for line in self._read_chat if line in lines), 0)
        return sum(line.name != self.identity.name for line in lines[read:])

    def _obey(self, tap: Tap, actions: dict[str, Action]) -> None:
        client = self.client
        if tap.do == "back":
            if not (way := self._way_back()):
                raise Refusal("back_stays")
            self._obey(Tap(way), actions)
        elif tap.do == "say" and isinstance(client.place, Room):
            client.place.say(tap.text, lambda: self.said.append(tap.text))
        elif tap.do == "noted":
            self.session.announcement = None
        elif tap.do == "chat":
            self._chatting = bool(tap.text)
        elif tap.do == "language" and tap.text in LANGUAGES:
            self.preferences.remember(language=tap.text)
        elif tap.do == "answer" and client.question:
            client.answer(tap.text)
        elif tap.do == "close" and client.question and not client.question.required:
            client.question = None
        elif client.dialog:
            tap_in_dialog(client, client.dialog, tap)
        elif tap.do == "menu":
            listed = TemplateData.in_the_menu(actions)
            client.open(menu_of(client, "main", Phrase("web.menu"), listed))
        elif tap.do.startswith("drag "):
            gestures.drop(client, tap.do.removeprefix("drag "), tap.text)
        elif found := actions.get(tap.do):
            if found.open or tap.do not in ("learn", "solo", "quit"):
                self._chatting &= found.name.startswith("react:")  # the hand is needed again
                found.run()
        elif tap.do not in _TIMELESS:
            raise Refusal("not_now")
