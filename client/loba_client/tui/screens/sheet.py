"""The score sheet: a column for each player, with each hand's points and the running total."""

from collections.abc import Sequence

from loba_client.model.sheets import Cell, Row, Sheet
from loba_client.texts import Phrase, Words
from loba_client.tui.screens.canvas import Area, Canvas, cells

_NUMBERS = 3  # the width of the hands' numbers
_WIDEST_COLUMN = 17
_WENT_OUT, _STARTS_ON = "•", "→"

Line = tuple[Row, bool]  # a hand, or else the new starts that follow it


def sheet_width(sheet: Sheet) -> int:
    """With its frame, and the points as well as the totals."""
    return 4 + _NUMBERS + len(sheet.names) * sum(_widths(sheet.rows))


def sheet_lines(rows: Sequence[Row]) -> list[Line]:
    return [
        (row, starts)
        for row in rows
        for starts in (False, True)
        if not starts or any(_new_start(cell) is not None for cell in row.cells)
    ]


def draw_sheet(
    canvas: Canvas,
    area: Area,
    sheet: Sheet,
    top: int | None = None,
    *,
    joined: bool = False,
    title: Words = "",
) -> None:
    """The latest hands, or from the line `top`. Where points do not fit, only the totals."""
    inside = canvas.box(area, title or Phrase("score.sheet"), joined=joined, click="c")
    points_width, total_width = _widths(sheet.rows)
    column = min((inside.width - _NUMBERS) // len(sheet.names), _WIDEST_COLUMN)
    rights = [inside.x + _NUMBERS + column * seat for seat in range(1, len(sheet.names) + 1)]
    for right, name in zip(rights, sheet.headings, strict=True):
        canvas.put_right(right, inside.y, shortened(canvas, name, column - 1), "class:title", "c")
    lines = sheet_lines(sheet.rows)
    hidden = max(0, len(lines) - inside.height + 1)
    first = hidden if top is None else min(top, hidden)
    if first and top is None:
        canvas.put_right(
            inside.right, area.y, f" ↑ c {canvas.say(Phrase('panel.more'))} ", "class:key", "c"
        )
    for y, (row, starts) in zip(range(inside.y + 1, inside.bottom), lines[first:], strict=False):
        canvas.put(inside.x, y, "" if starts else str(row.hand_no), "class:dim", "c")
        for right, cell in zip(rights, row.cells, strict=True):
            if starts and (start := _new_start(cell)) is not None:
                canvas.put_right(right, y, f"{_STARTS_ON}{start}", "class:key", "c")
            elif not starts and cell.total is not None:
                struck = "class:struck" if cell.reentered_on is not None else ""
                mark = _WENT_OUT * cell.went_out
                if column < points_width + total_width:
                    canvas.put_right(right, y, f"{mark}{cell.total}", struck, "c")
                    continue
                points = f"{cell.points:+}" if cell.points else "0"
                canvas.put_right(right - total_width, y, f"{mark}{points}", "class:dim", "c")
                canvas.put_right(right, y, str(cell.total), struck, "c")


def draw_legend(canvas: Canvas, area: Area) -> None:
    canvas.put(area.x + 2, area.bottom - 1, f" {canvas.say(Phrase('sheet.legend'))} ", "class:dim")


def shortened(canvas: Canvas, name: Words, width: int) -> str:
    """A bot first loses its `·bot`, or keeps its number."""
    text = canvas.say(name)
    if cells(text) > width:
        text = text.removesuffix("·bot")
    if cells(text) > width and text[-1].isdigit():
        return _cut(text, width - 1).rstrip() + text[-1]
    return _cut(text, width)


def _cut(text: str, width: int) -> str:
    while cells(text) > width:
        text = text[:-1]
    return text


def _new_start(cell: Cell) -> int | None:
    return cell.joined_on if cell.reentered_on is None else cell.reentered_on


def _widths(rows: Sequence[Row]) -> tuple[int, int]:
    """Of the points and of the totals, each with the gap before it."""
    totals = (len(str(cell.total or 0)) for row in rows for cell in row.cells)
    return 5, 1 + max(3, max(totals, default=0))
