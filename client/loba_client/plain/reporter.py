"""Print what happens, and whatever the model opens."""

import asyncio
import sys
import textwrap

from loba_client.model.actions import Action
from loba_client.model.client import Client
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu, Page
from loba_client.model.learn.retry import Retry
from loba_client.model.places import KeptGame
from loba_client.model.play.playing import Playing
from loba_client.model.session.narration import Entry
from loba_client.model.session.session import SessionListener
from loba_client.model.table import prompts, sitting_down
from loba_client.plain import reports
from loba_client.texts import Phrase, Texts, Words
from loba_client.texts.charset import in_ascii
from loba_common.view import View
from loba_protocol.lobby import TableListed, Tables
from loba_protocol.messages import Message
from loba_protocol.scorepads import PadInfo
from loba_protocol.tables import Clock, TableInfo
from loba_protocol.tournaments import TournamentInfo

# Short enough that no terminal of 80 columns wraps a line of chat, even of wide characters.
_CHAT_WIDTH = 38


def listed_items(menu: Menu) -> list[Action]:
    """Any other line calls a menu off, so it needs no item for that."""
    items = [item for item in menu.items() if item.name != "cancel"]
    return [*items, menu.submit] if menu.submit else items


class Reporter(SessionListener):
    def __init__(self, client: Client, *, ascii_only: bool) -> None:
        self.news = asyncio.Event()
        self._client = client
        self._session = client.session
        self._ascii_only = ascii_only
        self._menu: Menu | None = None
        self._told: dict[str, object] = {}
        client.session.listeners.append(self)
        for entry in client.session.log:
            self.logged(entry)

    def tell(self, *lines: Words) -> None:
        for words in lines:
            self._print(self._say(words))

    def take_menu(self) -> Menu | None:
        """The one that the next line answers. If it stays open, it is printed again."""
        menu, self._menu = self._menu, None
        return menu

    def heard(self, message: Message) -> None:
        match message:
            case Tables() | TableListed() | TableInfo() if self._client.sitting_down:
                pass
            case Tables():
                self.tell(*reports.lobby(self._session))
                self._told["room"] = None
            case TableListed(row=row):
                self.tell(reports.listed(row))
            case TableInfo(status="waiting"):
                if self._is_new("room", (message.table, message.commitment, message.host)):
                    self.tell(*reports.waiting_room(self._session, message))
            case TournamentInfo(stage="sign_up" | "break" | "finished") if self._session.tournament:
                if self._is_new("tournament", (message.number, message.round, message.stage)):
                    offered = "sign_up" in self._client.actions()
                    self.tell(reports.tournament(self._session.tournament, offered=offered))
            case PadInfo() if self._client.dialog is None or self._client.dialog is self._menu:
                if (own := message.pad in self._client.own_pads) or not self._session.table:
                    self.tell(*reports.pad(message, own=own))
            case View() if not isinstance(self._client.place, KeptGame):
                self._report(message)
            case Clock() if self._session.awaited:
                self.tell(Phrase("plain.clock", n=round(message.seconds)))
        self.changed()

    def logged(self, entry: Entry) -> None:
        if entry.kind != "chat":
            self.tell(entry.words)
            return
        text = f"» {self._say(entry.speaker)}: {self._say(entry.words)}"
        width = 2 * _CHAT_WIDTH if text[1:].isascii() else _CHAT_WIDTH
        self._print(textwrap.fill(text, width, subsequent_indent="  "))
        return

    def changed(self) -> None:
        client, dialog, question = self._client, self._client.dialog, self._client.question
        self.tell(*filter(None, (client.progress, client.notice, client.advice)))
        if isinstance(place := client.place, Playing) and client.advice is place.hint_words:
            self.tell(Phrase("plain.type", command=reports.command_for(place.hint[0])))
        client.progress, client.notice, client.advice = "", None, None
        if self._is_new("prompt", (prompt := prompts.current(client)) and prompt.about) and prompt:
            self.tell(Phrase("plain.prompt", yes=prompt.yes.name, no=prompt.no.name))
        self._tell_what_waits()
        if self._is_new("question", question) and question:
            self.tell(*question.why, Phrase("plain.ask", question=question.prompt))
        if isinstance(dialog, Menu) and dialog is not self._menu and not question:
            self._menu = dialog
            self.tell(*reports.menu(dialog, listed_items(dialog)))
        elif isinstance(dialog, Page):
            self.tell(*reports.page(dialog))
            client.close(dialog)
            if items := [each for each in dialog.actions() if each.open]:
                client.open(Menu(dialog.name, dialog.title, lambda: items, dialog.prompt()))
            else:
                self.tell(*filter(None, [dialog.prompt()]))
            self.changed()
        elif isinstance(dialog, Replay) and self._is_new("replay", dialog):
            step = reports.replay_step(dialog, client.settings.now.order)
            self.tell(*step, Phrase("plain.replay_help"))
        if isinstance(place, Retry) and self._is_new("trial", (place, place.view)):
            first = self._is_new("retry", place)
            self.tell(*reports.retry(place, client.settings.now.order, first=first))
        self.news.set()

    def _tell_what_waits(self) -> None:
        session, place, table = self._session, self._client.place, self._session.table
        lines: list[Words] = [*prompts.pending(session)]
        if isinstance(place, KeptGame) and session.view:
            lines += [*place.status(), Phrase("plain.may_resume")]
        if self._is_new("pending", list(map(self._say, lines))):
            self.tell(*lines)
        may_sit = any(
            each.name == "sit" and each.open for each in sitting_down.actions(self._client)
        )
        if table and may_sit and self._is_new("sit", (table.table, table.status)):
            self.tell(Phrase("plain.may_sit"))

    def _is_new(self, subject: str, state: object) -> bool:
        told, self._told[subject] = self._told.get(subject), state
        return told != state

    def _say(self, words: Words) -> str:
        return Texts(self._client.settings.language, "plain")(words)

    def _print(self, text: str) -> None:
        print(in_ascii(text) if self._ascii_only else text, flush=True)

    def _report(self, view: View) -> None:
        session, table, lesson = self._session, self._session.table, self._client.lesson
        settings = self._client.settings.now
        assert table
        if view.result:
            # A late seat adds an empty hand to the result, which is no news.
            hand = table.game, view.hand_no, list(filter(None, view.result.hands))
            if self._is_new("result", hand):
                self.tell(*reports.result(table, view))
            if self._is_new("going on", (hand, view.seat)):
                self.tell(*reports.how_to_go_on(table, view))
        if view.winner is not None:
            self.tell(*reports.game_over(session, view))
        elif view.my_turn:
            self.tell(*reports.my_turn(table.rules, view, settings.order))
        if lesson and self._is_new("lesson", lesson.topic):
            self.tell(Phrase(f"lesson.{lesson.topic}"))
            if lesson.move:
                self.tell(Phrase("plain.type", command=reports.command_for(lesson.move)))
        rings = self._is_new("awaited", session.awaited) and session.awaited and settings.alerts
        if rings and sys.__stdout__ and sys.__stdout__.isatty():
            print("\a", end="", file=sys.__stdout__, flush=True)
