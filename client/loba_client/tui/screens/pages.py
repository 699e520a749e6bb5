"""A page to read, with its tabs, its links and its score sheet."""

from collections.abc import Iterable, Iterator, Sequence

from loba_client.model.dialogs import Page, Section
from loba_client.model.sheets import Sheet
from loba_client.qr import qr_lines
from loba_client.texts import Phrase
from loba_client.tui.cursors import Cursors
from loba_client.tui.screens.canvas import Area, Canvas, cells, wrap
from loba_client.tui.screens.chart import chart_lines
from loba_client.tui.screens.key_bar import key_name
from loba_client.tui.screens.log import Line
from loba_client.tui.screens.sheet import draw_legend, draw_sheet, sheet_lines
from loba_protocol.limits import NAME_CELLS

_KEYS_HELP = (
    ("s, {space}", "stock"),
    ("d", "take"),
    ("1…9 0", "cards"),
    ("Tab", "suggest"),
    ("Enter", "play"),
    ("x", "discard"),
    ("u, Esc", "undo"),
    ("o, < >", "order"),
    ("h, t, p", "more"),
    ("l, {pageup}", "log"),
    ("c, k", "sheet"),
)
_SHEET_KEYS_HELP = (("s, {space}", "turn_up"), ("b", "bury"), ("n", "end_turn"), *_KEYS_HELP[2:])


def draw_page(canvas: Canvas, area: Area, page: Page, cursors: Cursors) -> None:
    sections = list(page.sections())
    if sheet := next((section.sheet for section in sections if section.sheet), None):
        _draw_with_sheet(canvas, area, page, sheet, cursors)
        return
    inside = _draw_tabs(canvas, canvas.box(area, page.title), page)
    keys = {"help": _KEYS_HELP, "help_sheet": _SHEET_KEYS_HELP}.get(page.name)
    if qr := next((section.qr for section in sections if section.qr), ""):
        inside = _draw_qr(canvas, inside, qr)
    lines = [*(_key_help(canvas, inside.width, keys) if keys else ())]
    lines += _lines(canvas, inside.width, sections)
    canvas.hidden_lines = max(0, len(lines) - inside.height)
    pointed = link.name if (link := cursors.link(page)) else None
    cursors.bring_into_sight(
        page, [n for n, x in enumerate(lines) if x.link == pointed], inside.height
    )
    top = cursors.top(page, canvas.hidden_lines)
    for y, line in enumerate(lines[top : top + inside.height], inside.y):
        if line.link:
            style = "class:lit" if line.link == pointed else ""
            canvas.put(inside.x - 1, y, "▶" if style else " ", "class:key")
            canvas.put(inside.x, y, line.text, style, line.link, inside.right)
        else:
            canvas.put_rich(inside.x, y, line.text, line.style, stop=inside.right)
    _tell_of_more(canvas, area, top)


def _draw_with_sheet(
    canvas: Canvas, area: Area, page: Page, sheet: Sheet, cursors: Cursors
) -> None:
    """The sheet scrolls under its names, and the rest stays below it."""
    lines = _lines(canvas, area.width - 4, page.sections())[:-1]
    upper, lower = area.top_and_rest(area.height - len(lines) - bool(lines))
    canvas.hidden_lines = max(0, len(sheet_lines(sheet.rows)) - upper.height + 3)
    top = cursors.top(page, canvas.hidden_lines)
    draw_sheet(canvas, upper, sheet, top, title=page.title)
    if lines:
        inside = canvas.box(lower._replace(y=lower.y - 1, height=lower.height + 1), "", joined=True)
        for y, line in enumerate(lines, inside.y):
            canvas.put(inside.x, y, line.text, line.style, stop=inside.right)
    draw_legend(canvas, upper)
    _tell_of_more(canvas, upper, top)


def _tell_of_more(canvas: Canvas, area: Area, top: int) -> None:
    if top < canvas.hidden_lines:
        more = f" ↓ {canvas.say(Phrase('panel.more'))} "
        canvas.put_right(area.right - 2, area.bottom - 1, more, "class:key", "pagedown")


def _draw_tabs(canvas: Canvas, area: Area, page: Page) -> Area:
    """Returns the room below them."""
    for y, tabs in enumerate(page.tabs, area.y):
        x = area.x
        for tab in tabs:
            text, style = ("[{}]", "class:key") if tab.chosen else (" {} ", "class:dim")
            x = canvas.put(x, y, text.format(canvas.say(tab.label)), style, f"tab:{tab.name}") + 1
    return area.top_and_rest(len(page.tabs))[1]


def _draw_qr(canvas: Canvas, area: Area, link: str) -> Area:
    """Returns the room beside it."""
    lines = qr_lines(link)
    if canvas.ascii_only or len(lines) > area.height:
        return area
    for y, line in enumerate(lines):
        canvas.put(area.x, area.y + y, line, "class:qr")
    return area.left_and_rest(len(lines[0]) + 2)[1]


def _key_help(canvas: Canvas, width: int, rows: Iterable[tuple[str, str]]) -> Iterator[Line]:
    yield Line(canvas.say(Phrase("help.keys")), "class:key")
    names = {"space": key_name(canvas, " "), "pageup": key_name(canvas, "pageup")}
    for keys, topic in rows:
        for part, line in enumerate(wrap(canvas.say(Phrase(f"help.{topic}")), width - 12)):
            yield Line(f"{'' if part else keys.format_map(names):<12}{line}")
    yield Line("")


def _lines(canvas: Canvas, width: int, sections: Iterable[Section]) -> list[Line]:
    lines: list[Line] = []
    for section in sections:
        if not section.title and lines:
            lines.pop()  # it goes on from the one before
        lines += _section(canvas, width, section)
    return lines


def _section(canvas: Canvas, width: int, section: Section) -> Iterator[Line]:
    heads = max([NAME_CELLS, *(cells(canvas.say(each[0])) for each in section.rows)])
    column = min(15, (width - heads) // (len(section.columns) or 1))
    links = (link.name for link in section.links)

    def row(texts: Sequence[str]) -> str:
        padded = (" " * (column - cells(text)) + text for text in texts[1:])
        return texts[0] + " " * (heads - cells(texts[0])) + "".join(padded)

    if section.chart:
        yield from chart_lines(canvas, width, section.title, section.chart)
    elif section.title or section.columns:
        yield Line(row([*map(canvas.say, (section.title, *section.columns))]), "class:key")
    for each in section.rows:
        yield Line(row([*map(canvas.say, each)]), link=next(links, ""))
    for words in section.lines:
        link = next(links, "")
        yield from (Line(text, link=link) for text in wrap(canvas.say(words), width, "  "))
    yield Line("")
