"""What is drawn over a screen: a menu, or a note."""

from collections.abc import Iterator

from loba_client.model.actions import Action, Choice
from loba_client.model.dialogs import Menu
from loba_client.tui.bindings import item_key
from loba_client.tui.screens.canvas import Area, Canvas, cells, wrap

_VALUE_WIDTH = 24
_CHOICES_SHOWN = 5
_FOLDS = {"folded": "+ ", "unfolded": "- ", "inside": "  "}
_MARKS = {"changed": " *", "clash": " !", "chosen": " *"}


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
    canvas.put(x + 3, row.y, value, style, f"item:{index}", row.right - 3)
    if item.adjust:
        canvas.put(x, row.y, " ◀ ", style or "class:dim", f"less:{index}")
        canvas.put(row.right - 3, row.y, " ▶ ", style or "class:dim", f"item:{index}")


def draw_note(canvas: Canvas, area: Area, width: int, text: str) -> None:
    """In the lower right corner, over the log, and no wider than it has to be."""
    while len(wrap(text, width - 4)) > area.height - 2 and width < area.width:
        width += 1
    height = min(len(wrap(text, width - 4)) + 2, area.height)
    frame = Area(area.right - width, area.bottom - height, width, height)
    canvas.paragraph(canvas.box(frame, "…"), text, "class:mine")
