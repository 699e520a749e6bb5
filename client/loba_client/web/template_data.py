"""The model, as the templates want to read it. Making one changes nothing."""

import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from zlib import crc32

from loba_client.model.actions import Action
from loba_client.model.client import Client
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu, Page
from loba_client.model.learn.retry import Retry
from loba_client.model.lobby.rule_words import rule_sentences
from loba_client.model.places import InLobby, WaitingRoom
from loba_client.model.play.hand import in_order
from loba_client.model.play.playing import Playing
from loba_client.model.play.scores import Scores
from loba_client.model.play.steps import Marks
from loba_client.model.session.listing import table_phrase
from loba_client.model.session.memory_aids import MemoryAids
from loba_client.model.session.narration import Entry, last_turns, said
from loba_client.model.session.session import Session
from loba_client.model.table import prompts, wording
from loba_client.model.tournament.page import tournament_facts
from loba_client.texts import LANGUAGES, Phrase, Texts, Words
from loba_client.web.board import Board
from loba_client.web.keys import KEYS
from loba_common.view import view_of
from loba_protocol.lobby import Chat
from loba_protocol.reactions import PHRASES
from loba_protocol.tables import Player

TURNS_SHOWN, TALK_SHOWN = 15, 30
_STATUS_CHARS = 80
_ANNOUNCEMENT_SECONDS = 300
# In order of preference: the first that is open is the main button.
_MAIN = (
    "take_over",
    "play",
    "discard",
    "draw",
    "start",
    "reenter",
    "ready",
    "real_game",
    "rematch",
    "sit",
    "resume",
    "sign_up",
    "next_round",
    "new",
)
# These have a place of their own on the page. Any other open action is in the menu.
_PLACED = {*_MAIN, "take", "suggest", "undo", "clear", "shift_left", "shift_right", "order", "hint"}
_PLACED |= {"bury", "end_turn", "react", "step_up"}
_PLACED |= {
    "talk",
    "stay_out",
    "flip",
    "allow",
    "deny",
    "agree",
    "refuse",
    "confirm",
    "pin",
    "later",
    "noted",
    "bot",
    "lobby",
    "solo",
}


class TemplateData:
    wording, languages = wording, LANGUAGES
    phrases = PHRASES
    page_mains = frozenset(("agree", "finish", *(f"out_{seat}" for seat in range(1, 6))))
    said = staticmethod(said)
    in_order = staticmethod(in_order)
    table_phrase = staticmethod(table_phrase)
    rule_sentences = staticmethod(rule_sentences)

    def __init__(
        self,
        client: Client,
        actions: Mapping[str, Action],
        missed: Sequence[Entry] = (),
        unread: int = 0,
    ) -> None:
        self.client, self.place, self.session = client, client.place, client.place.session
        self.table, self.view = self.session.table, self.session.view
        self.actions, self.missed, self.unread = actions, missed, unread
        self.keys = KEYS | ({"reenter": "s"} if client.settings.language == "es" else {})
        self.scene = self.scene_of(client)
        dialog = client.dialog
        self.menu = dialog if isinstance(dialog, Menu) else None
        self.page = dialog if isinstance(dialog, Page) else None
        self.page_key = f"{crc32(str(id(self.page)).encode()):x}"  # another page is scrolled anew
        self.replay = dialog if isinstance(dialog, Replay) else None
        self.retrying = isinstance(client.place, Retry)
        place = client.place if self.scene == "table" else None
        self.selection = place.selection if isinstance(place, Playing) else None
        self.marks = place.marks if isinstance(place, Playing) else Marks({}, {})
        self.hinted = place.hinted if isinstance(place, Playing) else None

    @staticmethod
    def scene_of(client: Client) -> str:
        place = client.place
        if client.question and client.question.required:
            return "entrance"
        if isinstance(client.dialog, Replay):
            return "replay"
        if isinstance(place, Playing) or (isinstance(place, Scores) and place.showing_melds):
            return "table"
        if isinstance(place, Scores):
            return "scores"
        if isinstance(place, InLobby | WaitingRoom) and not client.sitting_down:
            return "lobby" if isinstance(place, InLobby) else "waiting"
        return "entrance"

    @staticmethod
    def in_the_menu(actions: Mapping[str, Action]) -> list[Action]:
        listed = [a for a in actions.values() if a.open and ":" not in a.name]
        placed = _PLACED | {"leave"} if actions["quit"].open else _PLACED
        return [each for each in listed if each.name not in placed]

    def offered(self, name: str) -> Action | None:
        action = self.actions.get(name)
        return action if action and action.open else None

    @property
    def shortcuts(self) -> tuple[tuple[str, str], ...]:
        """Where taking, playing or discarding does not work, its key says why."""
        actions = () if self.replay else self.actions.values()
        keyed = (each for each in actions if each.name in self.keys)
        wanted = {a.name for a in keyed if a.open or a.name in ("take", "play", "discard")}
        return tuple(each for each in self.keys.items() if each[0] in wanted)

    @cached_property
    def main(self) -> Action | None:
        order = (_MAIN[0], self.hinted or "", *_MAIN[1:])
        found = next(filter(None, map(self.offered, order)), None)
        if found and found.name == "take" and self.view:
            return found._replace(label=Phrase("web.take", card=self.view.discard or ""))
        if found and found.name == "discard" and self.selection:
            return found._replace(label=Phrase("web.discard", card=self.selection.discard().card))
        # The bright button must not invite anyone to pass over a play or a discard.
        idle = self.selection and not (self.selection.suggestions or self.offered("undo"))
        return found or (self.offered("end_turn") if idle else None)

    @cached_property
    def board(self) -> Board | None:
        if self.replay:
            players = [Player(name, bot=False, connected=True) for name in self.replay.names]
            return Board(view_of(self.replay.game, None), players, self.replay.game.log)
        if self.scene == "table" and self.table and self.view:
            return Board(self.view, self.table.players, self.session.events)
        return None

    @property
    def status(self) -> list[Words]:
        own_note = self.client.warning if self.prompt else self.long_advice
        if self.client.status()[:1] in ([own_note], [self.announcement]):
            return self.place.status()
        if self.replay and not (self.client.reviewing and self.client.advice):
            return self.replay.status()
        return self.client.status()

    @property
    def long_advice(self) -> Words | None:
        """In the status line, it would push the table about."""
        advice, texts = self.client.advice, Texts(self.client.settings.language, "web")
        return advice if advice and len(texts(advice)) > _STATUS_CHARS else None

    @property
    def facts(self) -> list[Words]:
        if self.table is None:
            welcome = self.session.welcome
            return ["Loba", welcome.name] if welcome else []
        facts = wording.table_facts(self.table, self.view)
        shown = [fact for fact in facts if fact.key != "fact.hints"]  # its button says so
        return [*shown[bool(self.view) :], *tournament_facts(self.session)[::-1][:1]]

    @property
    def lesson(self) -> Phrase | None:
        return Phrase(f"lesson.{self.client.lesson.topic}") if self.client.lesson else None

    @cached_property
    def aids(self) -> MemoryAids:
        return MemoryAids({}, ()) if self.replay else self.session.aids

    @cached_property
    def just_said(self) -> dict[str, Chat]:
        return {} if self.replay else self.session.just_said()

    @property
    def may_react(self) -> bool:
        """The faces need the status line's room, and so the buttons must be few."""
        idle = not (self.session.awaited or self.main or self.client.notice or self.offered("flip"))
        return bool(self.scene == "table" and idle and self.offered("react"))

    @property
    def moves(self) -> list[Entry]:
        return self._last_lines(chat=False)

    @property
    def talk(self) -> list[Entry]:
        return self._last_lines(chat=True)

    def _last_lines(self, *, chat: bool) -> list[Entry]:
        wanted = (e for e in reversed(self.session.log) if (e.kind == "chat") == chat)
        return last_turns(wanted, TALK_SHOWN if chat else TURNS_SHOWN)[::-1]

    @property
    def verdict(self) -> Phrase | None:
        return self.session.audit.told

    @property
    def replay_actions(self) -> dict[str, Action]:
        return {action.name: action for action in self.replay.actions()} if self.replay else {}

    def chart(self, width: int, height: int) -> Iterator[list[tuple[int, int]]]:
        """For each seat, its total after each hand, as points on a scale that all share."""
        rows = self.session.sheet.rows
        totals = [0, *(cell.total for row in rows for cell in row.cells if cell.total is not None)]
        low, span = min(totals), max(1, max(totals) - min(totals))
        for column in zip(*(row.cells for row in rows), strict=True):
            line = [0 if column[0].total is not None else None, *(cell.total for cell in column)]
            yield [
                (width * hand // len(rows), height - height * (total - low) // span)
                for hand, total in enumerate(line)
                if total is not None
            ]

    @property
    def prompt(self) -> prompts.Prompt | None:
        return prompts.current(self.client)

    @property
    def announcement(self) -> Words | None:
        return fresh_announcement(self.session)


def fresh_announcement(session: Session) -> Words | None:
    words, at = session.announcement or (None, 0)
    return words if time.monotonic() - at < _ANNOUNCEMENT_SECONDS else None
