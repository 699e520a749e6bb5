"""Talk and moves."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct

from loba_client.model.session.narration import Entry, by_turns
from loba_client.texts import Phrase
from loba_client.tui.screens.canvas import Area, Canvas, wrap

_STYLES = {
    "move": "",
    "news": "class:dim",
    "chat": "class:chat",
    "notice": "class:key",
    "alarm": "class:refusal",
}


class Line(Struct, frozen=True):
    text: str
    style: str = ""
    link: str = ""  # the action that it leads to


def entry_lines(canvas: Canvas, entry: Entry, width: int) -> list[Line]:
    text = canvas.say(entry.words)
    if entry.kind == "chat":
        text = f"» {canvas.say(entry.speaker)}: {text}"
    # Only an entry's first line starts at the margin, so no text can fake another entry.
    return [Line(line, _STYLES[entry.kind]) for line in wrap(text, width, "  ")]


def draw_log(
    canvas: Canvas,
    area: Area,
    log: Sequence[Entry],
    scroll: int = 0,
    *,
    joined: bool = False,
    part: Literal["log", "moves", "talk"] = "log",
    title: str = "",
) -> None:
    inside = canvas.box(area, Phrase(f"panel.{title or part}"), joined=joined, click="l")
    lines: list[Line] = []
    canvas.log_step = shown = 0
    entries = islice(reversed(log), scroll, None)
    wanted = (e for e in entries if part == "log" or (e.kind == "move") == (part == "moves"))
    for entry, count in by_turns(wanted):
        lines[:0] = entry_lines(canvas, entry, inside.width)
        if len(lines) > inside.height:
            canvas.log_step = shown or 1
            break
        shown += count
    for y, line in enumerate(lines[-inside.height :], inside.y):
        canvas.put_rich(inside.x, y, line.text, line.style, "l")
    if scroll:
        canvas.put_right(inside.right, area.y, f" ↓ {scroll} ", "class:key", "pagedown")
