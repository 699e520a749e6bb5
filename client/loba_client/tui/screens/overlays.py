"""What is drawn over a screen: a menu, or a page to read."""

from collections.abc import Iterable, Iterator

from loba_client.model.actions import Action, Choice
from loba_client.model.dialogs import Menu, Page, Section
from loba_client.qr import qr_lines
from loba_client.texts import Phrase
from loba_client.tui.bindings import item_key
from loba_client.tui.cursors import Cursors
from loba_client.tui.screens.canvas import Area, Canvas, cells, wrap
from loba_client.tui.screens.chart import chart_lines
from loba_client.tui.screens.key_bar import key_name
from loba_client.tui.screens.log import Line
from loba_protocol.limits import NAME_CELLS

_VALUE_WIDTH = 24
_CHOICES_SHOWN = 5
_FOLDS = {"folded": "+ ", "unfolded": "- ", "inside": "  "}
_MARKS = {"changed": " *", "clash": " !"}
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


def draw_menu(canvas: Canvas, area: Area, menu: Menu, cursor: int) -> None:
    items = menu.items()
    labels = [
        _FOLDS.get(item.fold, "") + canvas.say(item.label) + _MARKS.get(item.mark, "")
        for item in items
    ]
    values = _VALUE_WIDTH if any(item.adjust for item in items) else 0
    beside = [values * (item.value is not None) for item in items]
    widest = max(cells(label) + room for label, room in zip(labels, beside, strict=True))
    wanted = max(cells(canvas.say(menu.title)), widest) + 8
    # A form whose rows come and go keeps one width.
    changing = any(item.choices or item.fold for item in items)
    width = min(max(wanted, 76 if changing else 44), area.width)
    rows: list[tuple[int, str, bool, Choice | None]] = []
    for index, (item, label) in enumerate(zip(items, labels, strict=True)):
        indent = _FOLDS["inside"] * (item.fold == "inside")
        lines = wrap(label.strip(), width - 7 - beside[index] - len(indent), "  ")
        rows += ((index, indent + line, not part, None) for part, line in enumerate(lines))
        rows += ((index, line, False, each) for line, each in _choices(canvas, item, width - 7))
    height = min(len(rows) + 2, area.height)
    frame = Area((area.width - width) // 2, area.y + (area.height - height) // 3, width, height)
    inside = canvas.box(frame, menu.title)
    cursor_end = max(at for at, row in enumerate(rows, 1) if row[0] == cursor)
    first = max(0, cursor_end - inside.height)
    shown = rows[first : first + inside.height]
    for y, (index, line, starts, choice) in enumerate(shown, inside.y):
        if choice:
            look = "" if choice.chosen else "class:dim"
            canvas.put(inside.x + 3, y, line, look, f"choice:{choice.name}")
            continue
        style, click = "class:lit" if index == cursor else "", f"item:{index}"
        canvas.put(inside.x, y, " " * inside.width, style, click)
        (canvas.put if style else canvas.put_rich)(inside.x + 3, y, line, style, click)
        if starts:
            canvas.put(inside.x - 1, y, "▶" if style else " ", "class:key", click)
            canvas.put(
                inside.x + 1,
                y,
                item_key(menu, items[index], index, canvas.language),
                style or "class:key",
                click,
            )
            _draw_value(canvas, inside._replace(y=y), items[index], index, style)
    if first + inside.height < len(rows):
        canvas.put_right(inside.right, frame.bottom - 1, " ↓ ", "class:key", "down")


def _choices(canvas: Canvas, item: Action, width: int) -> Iterator[tuple[str, Choice]]:
    """Each line with the choice that it is about, for those around the chosen one."""
    names = [canvas.say(choice.label) for choice in item.choices]
    at = next((index for index, choice in enumerate(item.choices) if choice.chosen), 0)
    first = max(0, min(at - _CHOICES_SHOWN // 2, len(names) - _CHOICES_SHOWN))
    column = max(map(cells, names), default=0) + 4
    for choice in item.choices[first : first + _CHOICES_SHOWN]:
        name = f"{'•' if choice.chosen else ' '} {canvas.say(choice.label)}"
        for part, line in enumerate(wrap(canvas.say(choice.about), width - column)):
            lead = "" if part else name
            yield lead + " " * (column - cells(lead)) + line, choice


def _draw_value(canvas: Canvas, row: Area, item: Action, index: int, style: str) -> None:
    if item.value is None:
        return
    x, value = row.right - _VALUE_WIDTH + 1, canvas.say(item.value)
    canvas.put(x, row.y, " ◀ ", style or "class:dim", f"less:{index}")
    canvas.put(x + 3, row.y, value, style, f"item:{index}", row.right - 3)
    canvas.put(row.right - 3, row.y, " ▶ ", style or "class:dim", f"item:{index}")


def draw_note(canvas: Canvas, area: Area, width: int, text: str) -> None:
    """In the lower right corner, over the log, and no wider than it has to be."""
    while len(wrap(text, width - 4)) > area.height - 2 and width < area.width:
        width += 1
    height = min(len(wrap(text, width - 4)) + 2, area.height)
    frame = Area(area.right - width, area.bottom - height, width, height)
    canvas.paragraph(canvas.box(frame, "…"), text, "class:mine")


def draw_page(canvas: Canvas, area: Area, page: Page, cursors: Cursors) -> None:
    inside = canvas.box(area, page.title)
    sections = list(page.sections())
    keys = {"help": _KEYS_HELP, "help_sheet": _SHEET_KEYS_HELP}.get(page.name)
    if link := next((section.qr for section in sections if section.qr), ""):
        inside = _draw_qr(canvas, inside, link)
    lines = list(_key_help(canvas, inside.width, keys)) if keys else []
    for section in sections:
        lines += _section(canvas, inside.width, section)
    canvas.hidden_lines = max(0, len(lines) - inside.height)
    top = cursors.top(page, canvas.hidden_lines)
    for y, line in enumerate(lines[top : top + inside.height], inside.y):
        canvas.put_rich(inside.x, y, line.text, line.style, stop=inside.right)
    if top < canvas.hidden_lines:
        more = f" ↓ {canvas.say(Phrase('panel.more'))} "
        canvas.put_right(inside.right, area.bottom - 1, more, "class:key", "pagedown")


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


def _section(canvas: Canvas, width: int, section: Section) -> Iterator[Line]:
    heads = max([NAME_CELLS, *(cells(canvas.say(each[0])) for each in section.rows)])
    column = min(15, (width - heads) // (len(section.columns) or 1))

    def row(first: str, *rest: str) -> str:
        padded = (" " * (column - cells(text)) + text for text in rest)
        return first + " " * (heads - cells(first)) + "".join(padded)

    if section.chart:
        yield from chart_lines(canvas, width, section.title, section.chart)
    else:
        yield Line(row(*map(canvas.say, (section.title, *section.columns))), "class:key")
    yield from (Line(row(*map(canvas.say, each))) for each in section.rows)
    for words in section.lines:
        yield from map(Line, wrap(canvas.say(words), width, "  "))
    yield Line("")
