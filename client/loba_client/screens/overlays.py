"""What is drawn over a screen: a menu, or a page to read."""

from collections.abc import Iterable, Iterator

from loba_client.controls.menu import Item, Menu
from loba_client.controls.pages import Page
from loba_client.screens.canvas import Area, Canvas, cells, wrap
from loba_client.screens.log import Line, entry_lines
from loba_client.texts import Phrase, Words
from loba_client.wording import debt_phrases, how_to_play, rule_sentences
from loba_protocol.limits import NAME_CELLS
from loba_protocol.messages import Standing, Standings, TableInfo

_VALUE_WIDTH = 24
_KEYS_HELP = (
    ("s, Space", "stock"),
    ("d", "take"),
    ("1…9 0", "cards"),
    ("Tab", "suggest"),
    ("Enter", "play"),
    ("x", "discard"),
    ("u, Esc", "undo"),
    ("o, < >", "order"),
    ("h, t, p", "more"),
    ("l, PgUp", "log"),
)


def draw_menu(canvas: Canvas, area: Area, menu: Menu) -> None:
    items = menu.items
    labels = [canvas.say(item.label) for item in items]
    values = _VALUE_WIDTH if any(item.adjust for item in items) else 0
    wanted = max(cells(canvas.say(menu.title)), *map(cells, labels)) + values + 8
    width = min(max(wanted, 44), area.width)
    rows = [
        (index, line, not part)
        for index, label in enumerate(labels)
        for part, line in enumerate(wrap(label, width - 7 - values, "  "))
    ]
    height = min(len(rows) + 2, area.height)
    frame = Area((area.width - width) // 2, area.y + (area.height - height) // 3, width, height)
    inside = canvas.box(frame, menu.title)
    cursor_end = max(at for at, row in enumerate(rows, 1) if row[0] == menu.cursor)
    first = max(0, cursor_end - inside.height)
    for y, (index, line, starts) in enumerate(rows[first : first + inside.height], inside.y):
        style, click = "class:lit" if index == menu.cursor else "", f"item:{index}"
        canvas.put(inside.x, y, " " * inside.width, style, click)
        (canvas.put if style else canvas.put_rich)(inside.x + 3, y, line, style, click)
        if starts:
            canvas.put(inside.x - 1, y, "▶" if style else " ", "class:key", click)
            canvas.put(inside.x + 1, y, items[index].key, style or "class:key", click)
            _draw_value(canvas, inside._replace(y=y), items[index], index, style)
    if first + inside.height < len(rows):
        canvas.put_right(inside.right, frame.bottom - 1, " ↓ ", "class:key", "down")


def _draw_value(canvas: Canvas, row: Area, item: Item, index: int, style: str) -> None:
    if item.value is None:
        return
    x, value = row.right - _VALUE_WIDTH + 1, canvas.say(item.value)
    canvas.put(x, row.y, " ◀ ", style or "class:dim", f"less:{index}")
    canvas.put(x + 3, row.y, value, style, f"item:{index}", row.right - 3)
    canvas.put(row.right - 3, row.y, " ▶ ", style or "class:dim", f"item:{index}")


def draw_page(canvas: Canvas, area: Area, page: Page) -> None:
    inside = canvas.box(area, Phrase(f"panel.{page.subject}"))
    session, width = page.session, inside.width
    if page.subject == "help":
        lines = list(_help(canvas, width, session.table))
    elif page.subject == "standings":
        lines = list(_standings(canvas, width, session.standings))
    else:
        lines = [line for entry in session.log for line in entry_lines(canvas, entry, width)]
    page.fit(len(lines), inside.height)
    for y, line in enumerate(lines[page.top : page.top + inside.height], inside.y):
        canvas.put_rich(inside.x, y, line.text, line.style, stop=inside.right)
    if page.top + inside.height < len(lines):
        more = f" ↓ {canvas.say(Phrase('panel.more'))} "
        canvas.put_right(inside.right, area.bottom - 1, more, "class:key", "pagedown")


def _section(canvas: Canvas, width: int, title: Phrase, texts: Iterable[Words]) -> Iterator[Line]:
    yield Line(canvas.say(title), "class:key")
    for words in texts:
        yield from map(Line, wrap(canvas.say(words), width, "  "))
    yield Line("")


def _help(canvas: Canvas, width: int, table: TableInfo | None) -> Iterator[Line]:
    yield Line(canvas.say(Phrase("help.keys")), "class:key")
    for keys, topic in _KEYS_HELP:
        for part, line in enumerate(wrap(canvas.say(Phrase(f"help.{topic}")), width - 10)):
            yield Line(f"{'' if part else keys:<10}{line}")
    yield Line("")
    yield from _section(canvas, width, Phrase("help.how"), how_to_play())
    if table:
        title = Phrase("waiting.rules", preset=table.preset)
        yield from _section(canvas, width, title, rule_sentences(table))


def _standings(canvas: Canvas, width: int, standings: Standings) -> Iterator[Line]:
    yield from _league(canvas, Phrase("standings.tonight"), standings.tonight)
    if standings.debts:
        yield from _section(canvas, width, Phrase("standings.debts"), debt_phrases(standings))
    yield from _league(canvas, Phrase("standings.all_time"), standings.all_time)


def _league(canvas: Canvas, title: Phrase, rows: tuple[Standing, ...]) -> Iterator[Line]:
    def line(name: str, *columns: object) -> str:
        return name + " " * (NAME_CELLS - cells(name)) + "".join(f"{c:>15}" for c in columns)

    columns = ("games", "wins", "points", "chips")
    headings = (canvas.say(Phrase(f"standings.{column}")) for column in columns)
    yield Line(line(canvas.say(title), *headings), "class:key")
    for row in rows:
        figures = row.games, row.wins, f"{row.points_a_hand:.1f}", f"{row.chips:+}"
        yield Line(line(canvas.say(row.name), *figures))
    if not rows:
        yield Line(canvas.say(Phrase("history.none")), "class:dim")
    yield Line("")
