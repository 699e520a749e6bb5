"""What a player's page offers, and what each tap on it does."""

from collections.abc import Callable, Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.client import Client
from loba_client.model.dialogs import Menu
from loba_client.model.learn.retry import Retry
from loba_client.model.lobby.solo import SoloSetup
from loba_client.model.menus import menu_of
from loba_client.model.places import InLobby, Outside, Room
from loba_client.model.play.scores import Scores
from loba_client.model.table.pages import moves_page
from loba_client.texts import LANGUAGES, Phrase
from loba_client.web import gestures
from loba_client.web.dialog_taps import tap_in_dialog
from loba_client.web.template_data import TemplateData
from loba_client.web.wire import Tap
from loba_common.refusal import Refusal
from loba_protocol.lobby import Chat
from loba_protocol.reactions import REACTIONS

# These change nothing at the table, so it does not matter what the player was looking at.
TIMELESS = {"say", "chat", "menu", "close", "back", "language", "seen", "noted", "take_over"}
TIMELESS |= {"order", *(f"react:{kind}" for kind in REACTIONS)}


class Controls:
    def __init__(self, client: Client, on_said: Callable[[str], None]) -> None:
        self.client, self.session, self._on_said = client, client.session, on_said
        self.chatting = False
        self.read_chat: tuple[Chat, ...] = ()  # the last line that was looked at, if any

    def actions(self) -> dict[str, Action]:
        return self.client.actions() | {each.name: each for each in self._own_actions()}

    def _own_actions(self) -> Iterator[Action]:
        """What a terminal has flags for, or room for on the screen."""
        client, learning = self.client, self.client.venue == "tutorial"
        idle = isinstance(client.place, Outside | InLobby) and not learning
        yield action("learn", self.client.quit, idle)
        in_the_lobby = isinstance(client.place, InLobby)
        yield action("solo", lambda: client.open(SoloSetup(client).menu), in_the_lobby)
        yield action("quit", self.client.quit, learning, "stop_learning")
        yield action("moves", client.opener(moves_page), self.session.view)

    def way_back(self) -> str | None:
        """The tap that closes what is open."""
        client, dialog = self.client, self.client.dialog
        if client.question or dialog:
            fixed = client.question or (dialog if isinstance(dialog, Menu) else None)
            return None if fixed and fixed.required else "close"
        if self.chatting:
            return "chat"
        if isinstance(client.place, Retry):
            return "review"
        return "flip" if isinstance(client.place, Scores) and client.place.showing_melds else None

    def unread(self) -> int:
        """How many lines of chat have not been looked at."""
        lines = list(self.session.chat)
        if self.chatting:
            self.read_chat = tuple(lines[-1:])
        read = next((lines.index(line) + 1 for line in self.read_chat if line in lines), 0)
        return sum(line.name != self.session.name for line in lines[read:])

    def obey(self, tap: Tap, actions: dict[str, Action]) -> None:
        client = self.client
        if tap.do == "back":
            if not (way := self.way_back()):
                raise Refusal("back_stays")
            self.obey(Tap(way), actions)
        elif tap.do == "say" and isinstance(client.place, Room):
            client.place.say(tap.text, partial(self._on_said, tap.text))
        elif tap.do == "noted":
            self.session.announcement = None
        elif tap.do == "chat":
            self.chatting = bool(tap.text)
        elif tap.do == "language" and tap.text in LANGUAGES:
            client.settings.remember(language=tap.text)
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
                self.chatting &= found.name.startswith("react:")  # the hand is needed again
                found.run()
        elif tap.do not in TIMELESS:
            raise Refusal("not_now")
