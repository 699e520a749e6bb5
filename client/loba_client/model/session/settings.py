"""What a player has chosen for themselves."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct, structs

from loba_client.texts import LANGUAGES

Order: TypeAlias = Literal["suit", "rank", "melds"]
ORDERS: tuple[Order, ...] = ("suit", "rank", "melds")


class Settings(Struct, frozen=True):
    version: Literal[1] = 1
    name: str | None = None
    language: str | None = None  # None follows the system
    order: Order = "suit"
    last_server: str | None = None
    alerts: bool = True
    muted: tuple[str, ...] = ()  # names whose chat is not shown
    # The answers at the first solo start. Loosely typed, as a later release may have more.
    solo_preset: str | None = None
    solo_bots: int | None = None
    solo_level: str | None = None

    def __post_init__(self) -> None:
        if self.language not in (None, *LANGUAGES):
            raise ValueError(f"language must be one of {', '.join(LANGUAGES)}")


class Preferences:
    """Holds the settings for one run. A subclass keeps them for the next."""

    def __init__(self) -> None:
        self.now = Settings()
        self.system_language = "en"
        # What the settings menu offers.
        self.choices: dict[str, Sequence[object]] = {
            "language": list(LANGUAGES),
            "order": ORDERS,
            "alerts": (True, False),
        }

    @property
    def language(self) -> str:
        wanted = self.now.language or self.system_language
        return wanted if wanted in self.choices["language"] else "en"

    def remember(self, **changes: object) -> None:
        self.now = structs.replace(self.now, **changes)
