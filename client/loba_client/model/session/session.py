"""All that the server has told us."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from loba_client.model.session import narration
from loba_client.model.session.audit import Audit
from loba_client.model.session.consistency import check_recap, check_view
from loba_client.model.session.listing import Listing
from loba_client.model.session.memory_aids import MemoryAids, forget_moves, memory_aids
from loba_client.model.session.narration import Entry
from loba_client.model.session.outbox import RequestQueue, Wire
from loba_client.model.session.score_sheet import ScoreSheet
from loba_client.model.session.tournament_status import TournamentStatus
from loba_client.model.session.written import game_on
from loba_client.model.sheets import Sheet
from loba_client.texts import Phrase, Words, refusal_phrase
from loba_common.events import Dealt, Event
from loba_common.legality import check
from loba_common.moves import Move, TurnMove
from loba_common.refusal import Refusal
from loba_common.scorepad import game_of
from loba_common.view import View
from loba_protocol.basics import Error, Notice, Ok
from loba_protocol.book import GameResult
from loba_protocol.club import GetStandings, Standings
from loba_protocol.features import WEB
from loba_protocol.lobby import (
    Chat,
    ChatHistory,
    Join,
    ListTables,
    Presence,
    PresetsChanged,
    TableListed,
    Tables,
    TableUnlisted,
    Watch,
)
from loba_protocol.messages import Message
from loba_protocol.people import Claim, Claims, Profile, Welcome
from loba_protocol.scorepads import PadClosed, PadInfo
from loba_protocol.tables import Clock, Left, Recap, SeatGiven, TableInfo
from loba_protocol.tournaments import TournamentInfo

LOG_ENTRIES = 2000
RECENT_CHAT = 60  # more than a server retells
SPEECH_SECONDS = 5


class SessionListener:
    """Hears from a session, each time after the session has changed."""

    def heard(self, message: Message) -> None: ...

    def logged(self, entry: Entry) -> None: ...

    def refused(self, why: Words) -> None: ...

    def changed(self) -> None:
        """By something other than a message, such as the link going down."""


class Session:
    def __init__(self, log_entries: int = LOG_ENTRIES) -> None:
        self.listeners: list[SessionListener] = []
        self.outbox = RequestQueue()
        self.log: deque[Entry] = deque(maxlen=log_entries)
        self.welcome: Welcome | None = None
        self.profile: Profile | None = None
        self.pin_offered = False
        self.trouble: Phrase | None = None  # why the link is down
        self.friends_address = ""
        self.solo = False  # on a server of the player's own

        self.listing = Listing()
        self.standings = Standings((), (), ())
        self.tournament: TournamentStatus | None = None
        self.pads: dict[int, PadInfo] = {}

        self.table: TableInfo | None = None
        self.view: View | None = None
        self.events: list[Event] = []  # of this hand
        self.sheet = ScoreSheet()
        self.turn_ends: float | None = None
        self.audit = Audit("")
        self.moving = False
        self.claims: tuple[Claim, ...] = ()
        self.chat: deque[Chat] = deque(maxlen=RECENT_CHAT)
        self.unsaid = ""  # a line of chat that the server has not taken
        self._spoke: dict[str, tuple[Chat, float]] = {}

        self.muted: Sequence[str] = ()
        self.announcement: tuple[Words, float] | None = None  # the latest, and when it came

        self._reseated: TableInfo | None = None  # held back until a view that fits it comes
        self._recap: Recap | None = None
        self._last_tournament: TournamentStatus | None = None

    @property
    def name(self) -> str:
        return self.welcome.name if self.welcome else ""

    @property
    def is_organizer(self) -> bool:
        return self.welcome is not None and self.welcome.organizer

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.table.players] if self.table else []

    @property
    def own_sheet(self) -> Sheet:
        names = [name or Phrase("tag.you") for name in self.names]
        totals, you = self.view.scores if self.view else (), self.table.you if self.table else None
        return Sheet(names, self.sheet.rows, totals, you=you)

    @property
    def is_host(self) -> bool:
        table = self.table
        return table is not None and table.hosted and table.you == table.host

    @property
    def stood_in_for(self) -> bool:
        table = self.table
        return table is not None and table.you is not None and table.players[table.you].stand_in

    @property
    def awaited(self) -> bool:
        if self.view is None or (self.table and self.table.kept):
            return False
        return self.view.my_turn or self.view.seat in self.view.waiting

    @property
    def aids(self) -> MemoryAids:
        """Empty at a table whose players count the cards themselves."""
        return memory_aids(self.events if self.table and self.table.memory_aids else ())

    @property
    def public_url(self) -> str:
        return self.welcome.public_url if self.welcome else ""

    @property
    def invites(self) -> bool:
        """Whether there is a page that a friend's phone can reach."""
        return self.has_web and bool(self.public_url or self.friends_address)

    @property
    def has_web(self) -> bool:
        return self.welcome is not None and WEB in self.welcome.features

    def note(self, entry: Entry) -> None:
        self.log.append(entry)
        for listener in self.listeners:
            listener.logged(entry)

    def just_said(self) -> dict[str, Chat]:
        """By name, what is still shown at each speaker's seat."""
        since = time.monotonic() - SPEECH_SECONDS
        self._spoke = {name: each for name, each in self._spoke.items() if each[1] > since}
        return {name: line for name, (line, _) in self._spoke.items() if name not in self.muted}

    def recall(self, lines: Iterable[Chat]) -> None:
        """Put back what was said before all that the server has retold."""
        lost = [line for line in lines if line not in self.chat and line.name not in self.muted]
        chat, log = [*lost, *self.chat], [*map(narration.said, lost), *self.log]
        self.chat, self.log = deque(chat, RECENT_CHAT), deque(log, self.log.maxlen)

    def mute(self, names: Sequence[str]) -> None:
        """What they have said already goes too."""
        self.muted = names
        kept = [entry for entry in self.log if entry.speaker not in names]
        self.log.clear()
        self.log.extend(kept)

    def announce_change(self) -> None:
        for listener in self.listeners:
            listener.changed()

    def connected(self, wire: Wire) -> None:
        self.outbox.wire = wire
        if self.trouble:
            self.trouble = None
            self.note(Entry(Phrase("link.back")))
        self.announce_change()

    def disconnected(self, why: Phrase) -> None:
        self.outbox.disconnect()
        self.trouble, self.moving, self.turn_ends = why, False, None
        self.note(Entry(why))
        if self.unsaid:
            self.note(Entry(Phrase("link.unsaid", text=self.unsaid)))
        self.announce_change()

    def forget_server(self) -> None:
        self.outbox.disconnect()
        self.welcome = self.profile = self.table = self.view = self.trouble = None
        self.tournament = self._last_tournament = self.turn_ends = self._reseated = None
        self.claims, self.events, self.pin_offered, self.moving = (), [], False, False
        self.pads.clear()
        self.chat.clear()
        self.log.clear()
        self.announce_change()

    def move(self, steps: Sequence[Move]) -> None:
        """Make some moves, each once the one before it has been accepted."""
        if self.table is None or self.view is None:
            raise Refusal("not_started" if self.table else "not_at_a_table")
        check(self.table.rules, self.view, steps[0])

        def accepted() -> None:
            self.moving = False
            if steps[1:]:
                with suppress(Refusal):  # the turn timer ran out between two steps
                    self.move(steps[1:])

        def refused(error: Error) -> None:
            self.moving = False
            self._refused(error)

        seq = self.view.seq if isinstance(steps[0], TurnMove) else None
        self.outbox.send(steps[0], accepted, refused, seq)
        self.moving = True

    def receive(self, message: Message) -> None:
        """Raises `Refusal`, and keeps its state, if the message makes no sense."""
        self.outbox.heard(message)
        match message:
            case Ok():
                self.outbox.accepted(message.id)
            case Error():
                if not self.outbox.refused(message):
                    self._refused(message)
            case Welcome():
                self._welcomed(message)
            case Profile() if self.welcome:
                self.profile, self.welcome = message, replace(self.welcome, name=message.name)
                self.pin_offered = (self.pin_offered or message.offer_pin) and message.pin == "none"
            case PresetsChanged() if self.welcome:
                self.welcome = replace(
                    self.welcome,
                    presets=message.presets,
                    saved=message.saved,
                    choices=message.choices,
                )
            case Chat():
                if self.table:
                    self._spoke[message.name] = message, time.monotonic()
                self._said(message)
            case ChatHistory():
                for line in message.lines:
                    if line not in self.chat:
                        self._said(line)
            case Claims():
                self.claims = message.claims
            case Tables() | TableListed() | TableUnlisted() | Presence():
                self.listing.follow(message)
                if isinstance(message, TableListed) and message.row.status == "finished":
                    self._ask_for_standings()
            case Standings():
                self.standings = message
            case GameResult():
                game_of(message.written, message.row.players)
            case PadInfo():
                game_on(message)
                self.pads[message.pad] = message
            case PadClosed():
                self.pads.pop(message.pad, None)
                if message.game:
                    self._ask_for_standings()
            case TournamentInfo():
                self._tournament_changed(message)
            case Notice():
                self._noticed(message)
            case TableInfo() if self.view and self.table and _reseats(self.table, message):
                self._reseated = message
            case TableInfo():
                self._table_changed(message)
            case Left():
                self._to_lobby()
                why = Phrase(f"left.{message.why}", fallback=Phrase("left.left"))
                self.note(Entry(why, "news" if message.why == "left" else "notice"))
            case SeatGiven():
                self.note(Entry(Phrase("news.seat_given", name=message.player, to=message.to)))
            case Recap():
                self._recap = message
            case View():
                self._game_changed(message)
            case Clock():
                self.turn_ends = time.monotonic() + message.seconds
        for listener in self.listeners:
            listener.heard(message)

    def _refused(self, error: Error) -> None:
        for listener in self.listeners:
            listener.refused(refusal_phrase(error))

    def _said(self, line: Chat) -> None:
        if line.name not in self.muted:
            self.chat.append(line)
            self.note(narration.said(line))

    def _noticed(self, notice: Notice) -> None:
        if entry := narration.noticed(notice):
            self.note(entry)
            if notice.kind == "announcement":
                self.announcement = entry.words, time.monotonic()
        if notice.kind == "now_called":
            self._renamed(*(str(notice.data.get(each)) for each in ("name", "to")))
        if notice.kind in narration.OF_THE_BOOK:
            self._ask_for_standings()

    def _renamed(self, name: str, to: str) -> None:
        """Ahead of the table's own news, in which one person would seem to replace another."""
        if name in ((*self.names, *self.table.watchers) if self.table else self.listing.people):
            self.note(Entry(Phrase("news.now_called", name=name, to=to)))
        if self.table:
            self.table = narration.with_new_name(self.table, name, to)

    def _welcomed(self, welcome: Welcome) -> None:
        self.welcome, self.claims, self.pads = welcome, (), {}
        # The server tells of it again, if it is still there.
        self._last_tournament, self.tournament = self.tournament or self._last_tournament, None
        if welcome.table is not None:
            return
        was_at = self.table
        if was_at and (was_at.you is None or was_at.kept):
            way_back = (Watch if was_at.you is None else Join)(was_at.table)
            self.outbox.send(way_back, on_error=lambda _: self._to_lobby())
            return
        self._to_lobby()
        if was_at:
            self.note(Entry(Phrase("left.lost")))

    def _tournament_changed(self, news: TournamentInfo) -> None:
        status = TournamentStatus(news, self.name, organizer=self.is_organizer)
        before, self.tournament = self.tournament or self._last_tournament, status
        if not (status.running or news.champion):
            self.tournament = self._last_tournament = None
        for entry in status.since(before, at_a_table=self.table is not None):
            self.note(entry)

    def _to_lobby(self) -> None:
        if self.table:
            self._change_room()
        self.table = self.view = self.turn_ends = self._reseated = None
        self.audit = Audit("")
        self.outbox.resume(None)
        self.outbox.send(ListTables(follow=True))
        self._ask_for_standings()

    def _change_room(self) -> None:
        """What was said and done stays behind, but for a warning that came on the way in."""
        warnings = [entry for entry in self.log if entry.kind == "alarm" and not self.table]
        self.chat.clear()
        self.log.clear()
        self.log.extend(warnings)

    def _ask_for_standings(self) -> None:
        self.outbox.send(GetStandings(), on_error=lambda _: None)

    def _table_changed(self, table: TableInfo) -> None:
        if self.table is None or self.table.table != table.table:
            self._change_room()
        before, self.table, self._reseated = self.table, table, None
        if before and before.table == table.table:
            for news in narration.comings_and_goings(before, table, self.view):
                self.note(Entry(news))
            if before.rules != table.rules:
                stake = Phrase(
                    "rule.stake" if table.rules.stake else "rule.stake_none", n=table.rules.stake
                )
                self.note(Entry(Phrase("news.new_rules", stake=stake), "notice"))
        if before is None or _game_at(before) != _game_at(table):
            self.view, self.events, self.turn_ends = None, [], None
            self.sheet = ScoreSheet()
            self.outbox.resume(None)
        # A commitment that changes in mid-game must not wipe out what we hold against the old one.
        same_game = self.audit.at_start and table.game == self.audit.at_start.game
        if table.commitment != self.audit.commitment and not same_game:
            self.audit = Audit(table.commitment)
        self.audit.contribute(self.outbox, table)

    def _game_changed(self, view: View) -> None:
        table = check_view(self._reseated or self.table, view)
        if self._reseated:
            self._table_changed(table)
        recap, self._recap = self._recap, None
        news: Iterable[Event] = view.events
        if recap:
            check_recap(table, recap)
            self.sheet.recall(recap)
            if self.view is None or self.view.hand_no != recap.hand_no:
                self.events = []
            news = recap.events[len(self.events) :]
        before, self.view = self.view, view
        self.sheet.follow(view)
        for event in news:
            self.events = [event] if isinstance(event, Dealt) else [*self.events, event]
            drawn = None if recap else view.drawn
            self.note(narration.told(event, self.names, view.seat, drawn))
        for seat in narration.on_last_card(view) - narration.on_last_card(before or view):
            if seat != view.seat:
                self.note(Entry(Phrase("news.last_card", name=self.names[seat])))
        if not table.memory_aids:
            forget_moves(self.log, len(narration.last_round(self.events, view.out.count(False))))
        self.outbox.resume(view.seq)
        self.audit.saw(table, view)
        if view.phase == "game_over":
            self.turn_ends = None
            if self.audit.commitment and self.audit.verdict is None:
                self._ask_for_standings()
                self.audit.check(self.outbox, table, self.note, solo=self.solo)


def _game_at(table: TableInfo) -> tuple[object, ...]:
    return table.table, table.game, table.rules


def _reseats(before: TableInfo, now: TableInfo) -> bool:
    """Whether it is the same game, but the last view no longer fits."""
    other_seats = (before.you, len(before.players)) != (now.you, len(now.players))
    return other_seats and _game_at(before) == _game_at(now)
