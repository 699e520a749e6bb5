"""A grid of cells to draw on. Each cell has a character, a style and what a click on it means."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from prompt_toolkit.utils import get_cwidth

from loba_client.texts import JOKER_SYMBOL, SUIT_SYMBOLS, Texts, Words
from loba_client.texts.charset import with_ascii_letters, with_ascii_symbols
from loba_protocol.text import sealed_off

_CARD_STYLES = {symbol: f"class:suit-{suit}" for suit, symbol in SUIT_SYMBOLS.items()}
_CARD_STYLES[JOKER_SYMBOL] = "class:joker"
_CARD = re.compile(f"((?:10|[2-9AJQK])[{''.join(SUIT_SYMBOLS.values())}]|{JOKER_SYMBOL})")
# Latin, Cyrillic and our own symbols, each one cell wide: most text needs no measuring.
_NARROW = re.compile("[ -~\xae-\u024f\u0400-\u045f\u2190-\u2193\u2500-\u25c0♠♥♦♣★•]*")


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def top_and_rest(self, height: int) -> tuple["Area", "Area"]:
        rest = self._replace(y=self.y + height, height=self.height - height)
        return self._replace(height=height), rest

    def left_and_rest(self, width: int) -> tuple["Area", "Area"]:
        rest = self._replace(x=self.x + width, width=self.width - width)
        return self._replace(width=width), rest


def cells(text: str) -> int:
    return len(text) if _NARROW.fullmatch(text) else get_cwidth(text)


def card_style(symbol: str) -> str:
    return _CARD_STYLES[symbol[-1]]


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Lines of at most `width` cells, broken between words where that can be done."""
    if cells(text) <= width:
        return [text]
    lines, line = [], ""
    for word in text.split():
        if line and cells(line) + 1 + cells(word) > width:
            lines.append(line)
            line = indent
        elif line:
            line += " "
        for char in (word,) if cells(line) + cells(word) <= width else word:
            if cells(line) + cells(char) > width:
                lines.append(line)
                line = indent
            line += char
    return [*lines, line]


class Canvas:
    def __init__(self, width: int, height: int, texts: Texts, *, ascii_only: bool) -> None:
        self.area = Area(0, 0, width, height)
        self.cut_off: list[str] = []  # whatever did not fit
        self.field: Area | None = None  # where the line that is being typed goes
        self.hidden_lines = 0  # of a page that is longer than its room
        self.log_step = 0  # the entries that the log shows, if it has older ones
        self.language = texts.language
        self._texts = texts
        self.ascii_only = ascii_only
        self._chars = [[" "] * width for _ in range(height)]
        self._styles = [[""] * width for _ in range(height)]
        self._clicks = [[""] * width for _ in range(height)]

    def say(self, words: Words) -> str:
        """Every text that is drawn comes through here, which is what keeps it harmless."""
        text = self._texts(words)
        return with_ascii_letters(text) if self.ascii_only else text

    def cards(self, cards: Iterable[str]) -> str:
        return self._texts.cards(cards)

    def put(
        self, x: int, y: int, text: str, style: str = "", click: str = "", stop: int | None = None
    ) -> int:
        """Draw up to the column `stop`, and return the column after the text."""
        stop = min(self.area.width, self.area.width if stop is None else stop)
        if not (0 <= y < self.area.height and 0 <= x < stop):
            self.cut_off += [text] if text.strip() else []
            return x
        chars = _as_cells(text)
        if x + len(chars) > stop:
            self.cut_off.append(text)
            whole = stop - x - 1 - (chars[stop - x - 1] == "")
            chars = [*chars[: max(0, whole)], "…"]
        if not _NARROW.fullmatch(text) and (mark := sealed_off(text)[len(text) :]):  # if cut off
            last = len(chars) - 1 - (chars[-1] == "")
            chars = [*chars[:last], chars[last].removesuffix(mark) + mark, *chars[last + 1 :]]
        end, row = x + len(chars), self._chars[y]
        # Half of a wide character cannot stay behind.
        if row[x] == "":
            row[x - 1] = " "
        if end < len(row) and row[end] == "":
            row[end] = " "
        row[x:end] = chars
        self._styles[y][x:end] = [style] * len(chars)
        self._clicks[y][x:end] = [click] * len(chars)
        return end

    def put_rich(
        self, x: int, y: int, text: str, style: str = "", click: str = "", stop: int | None = None
    ) -> int:
        """Like `put`, with any cards in their suits' colours."""
        for index, part in enumerate(_CARD.split(text)):
            if part:
                x = self.put(
                    x, y, part, f"{style} {card_style(part)}" if index % 2 else style, click, stop
                )
        return x

    def restyle(self, x: int, y: int, styles: Sequence[str]) -> None:
        """Cell by cell, for text that has just been put. Quicker than putting it in pieces."""
        if 0 <= y < self.area.height and x + len(styles) <= self.area.width:
            self._styles[y][x : x + len(styles)] = styles

    def put_right(self, right: int, y: int, text: str, style: str = "", click: str = "") -> None:
        self.put(right - cells(text), y, text, style, click)

    def paragraph(self, area: Area, text: str, style: str = "") -> Area:
        """Returns the room that is left below."""
        lines = wrap(text, area.width)
        self.cut_off += lines[area.height :]
        for y, line in zip(range(area.y, area.bottom), lines, strict=False):
            self.put_rich(area.x, y, line, style)
        return area.top_and_rest(min(len(lines), area.height))[1]

    def box(self, area: Area, title: Words, *, joined: bool = False, click: str = "") -> Area:
        """Clear and frame an area, and return its inside. `joined` continues the box above."""
        x, y, inner = area.x, area.y, area.width - 2
        self.put(x, y, ("├{}┤" if joined else "╭{}╮").format("─" * inner), "class:frame")
        for row in range(y + 1, area.bottom - 1):
            self.put(x, row, f"│{' ' * inner}│", "class:frame", click)
            self._styles[row][x + 1 : x + 1 + inner] = [""] * inner
        self.put(x, area.bottom - 1, f"╰{'─' * inner}╯", "class:frame")
        if title:
            self.put(x + 2, y, f" {self.say(title)} ", "class:title", click, area.right - 1)
        return Area(x + 2, y + 1, area.width - 4, area.height - 2)

    def forget_clicks(self) -> None:
        self._clicks = [[""] * self.area.width for _ in range(self.area.height)]

    def click_at(self, x: int, y: int) -> str:
        return self._clicks[y][x] if y < self.area.height and x < self.area.width else ""

    def row(self, y: int) -> tuple[list[str], list[str]]:
        """Its cells' characters, and their styles."""
        chars = self._chars[y]
        return list(map(with_ascii_symbols, chars)) if self.ascii_only else chars, self._styles[y]


@lru_cache(maxsize=2048)
def _as_cells(text: str) -> Sequence[str]:
    """A wide character is followed by an empty cell; a combining one joins the cell before it."""
    if _NARROW.fullmatch(text):
        return list(text)
    chars: list[str] = []
    for char in text:
        if width := get_cwidth(char):
            chars += [char, *[""] * (width - 1)]
        elif chars:
            chars[-1 if chars[-1] else -2] += char
    return chars
