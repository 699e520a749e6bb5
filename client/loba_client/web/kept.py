"""What a browser keeps for the gateway, which itself remembers nothing of a page that is gone."""

from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from loba_client.model.session.settings import ORDERS, Preferences, Settings
from loba_client.texts import LANGUAGES
from loba_common.cards import Cards
from loba_common.moves import Move
from loba_protocol.lobby import Chat

T = TypeVar("T", bound=Struct)
Short = Annotated[str, Meta(max_length=256)]


class PageSettings(Settings, frozen=True):
    theme: Literal["auto", "light", "dark"] = "auto"
    four_colours: bool = False
    large_cards: bool = False
    sound: bool = True
    vibration: bool = True
    tab_title: bool = True


class PagePreferences(Preferences):
    now: PageSettings

    def __init__(self, kept: PageSettings, browser_language: str) -> None:
        super().__init__()
        self.now, self.system_language = kept, browser_language
        self.choices = {
            "language": list(LANGUAGES),
            "order": ORDERS,
            "theme": ("auto", "light", "dark"),
            **dict.fromkeys(("large_cards", "four_colours"), (True, False)),
            **dict.fromkeys(("sound", "vibration", "tab_title"), (True, False)),
        }


class Lender(Struct):
    name: Short
    token: Short
    organizer: Short | None = None


class Identity(Struct):
    """A browser has one for each server, so it is also a `TokenKeeper` of one token."""

    name: Short = ""
    token: Short | None = None
    password: Annotated[str, Meta(max_length=500)] | None = None
    organizer: Short | None = None
    lender: Lender | None = None  # whose browser it was, and is again when this player signs out
    solo: bool = False  # the server is the player's own, for playing alone
    unknown: Short | None = None  # an earlier token of this player's, which the server lacked

    def other_token(self, refused: str) -> str | None:
        """A phone may come to a new machine before its backup is restored, and again after."""
        other, self.unknown = self.unknown, refused
        return other

    def load(self, key: str, name: str) -> str | None:
        if self.lender and name.casefold() == self.lender.name.casefold() != self.name.casefold():
            return self.lender.token
        return self.token if name.casefold() == self.name.casefold() else None

    def save(self, key: str, name: str, token: str) -> None:
        if self.lender and token == self.lender.token:
            self.lender = None
        elif self.token and token != self.token and name != self.name and not self.lender:
            self.lender = Lender(self.name, self.token, self.organizer)
        self.unknown = self.unknown if name == self.name else None
        self.name, self.token = name, token

    def forget(self, key: str, token: str) -> None:
        back, self.lender, self.unknown = self.lender or Lender("", ""), None, None
        self.name, self.token, self.organizer = back.name, back.token or None, back.organizer

    def old_ones(self, key: str) -> tuple[str, ...]:
        return ()

    def key_at(self, address: str) -> str:
        return ""

    def note_key(self, address: str, key: str) -> None: ...


class Bookmark(Struct, frozen=True):
    """Where one tab had got to."""

    table: int | None = None
    watching: bool = False
    kept: bool = False  # the game there, for another night
    game: int | None = None
    hand_no: int = 0
    events_seen: Annotated[int, Meta(ge=0)] = 0
    hand: Annotated[Cards, Meta(max_length=30)] = ()  # in the player's order
    displaced: bool = False  # by another tab, so this one must ask before it comes back


class Learning(Struct, frozen=True):
    """How far the tutorial had got, if one is open."""

    preset: str | None = None
    played: Annotated[tuple[tuple[int, Move], ...], Meta(max_length=1000)] = ()


class RecentChat(Struct, frozen=True):
    table: int | None = None
    lines: Annotated[tuple[Chat, ...], Meta(max_length=30)] = ()


class Draft(Struct, frozen=True):
    """What one tab had open."""

    dialog: str = ""
    answers: dict[str, int | str] = field(default_factory=dict)
    chatting: bool = False
    over_it: str = ""  # a form, named after the action of that dialog which opens it


def read_kept(kept: dict[str, Any], name: str, kind: type[T]) -> T:
    """What cannot be read starts afresh, and leaves the other parts alone."""
    with suppress(msgspec.ValidationError):
        return msgspec.convert(kept.get(name, {}), kind)
    return kind()
