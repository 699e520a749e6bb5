"""What a page and the gateway say to each other, as JSON on a WebSocket."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

Text = Annotated[str, Meta(max_length=2000)]


class Opening(Struct):
    """A page's first message."""

    kept: dict[str, Any] = field(default_factory=dict)  # what earlier frames gave it to keep
    link: Text = ""  # what followed the `#` in its address
    tv: bool = False
    host: bool = False
    window: Annotated[str, Meta(max_length=64)] = ""  # the same for as long as the tab is open
    returning: bool = False  # it has had a socket before


class Tap(Struct):
    """Any later one. With no `do` it only asks whether the link is alive."""

    do: Text = ""
    stamp: Text = ""  # of the frame that the player was looking at
    text: Text = ""  # what was typed, or where a drag ended


class Flags(Struct, omit_defaults=True):
    """What the page's script needs to know, beside the HTML."""

    stamp: str
    scene: str
    title: str
    language: str
    version: str
    theme: str = "auto"
    four_colours: bool = False
    large_cards: bool = False
    offline: str = ""  # what to say if the link is lost
    still_offline: str = ""  # and if it stays so
    holds_back: bool = False  # Back is the gateway's to answer
    at_table: bool = False
    sound: bool = False  # these two are true for as long as the table waits for the player
    vibration: bool = False
    chatting: bool = False
    # By their actions. Most taps change only these, which spares the page some HTML.
    chosen: tuple[str, ...] = ()  # cards
    lit: tuple[str, ...] = ()  # the melds and the pile that they can go to


class PageFrame(Struct, omit_defaults=True):
    """Only what has changed since the last one."""

    regions: dict[str, str] = field(default_factory=dict)
    flags: Flags | None = None
    keep: dict[str, Any] = field(default_factory=dict)
    told: list[str] = field(default_factory=list)  # for a screen reader
    seconds: float | None = None  # left on the turn's clock
    answered: int = 0  # how many of this socket's taps it shows the outcome of
    said: list[str] = field(default_factory=list)  # lines of chat that the server has taken
    files: dict[str, bytes] = field(default_factory=dict)  # to download, by name
