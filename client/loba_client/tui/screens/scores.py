"""The end of a hand, and of the game."""

from loba_client.model.hand import in_order
from loba_client.model.wording import standing_of
from loba_client.texts import Phrase
from loba_client.tui.screens.canvas import Area, Canvas
from loba_client.tui.screens.log import draw_log
from loba_client.tui.screens.table import Scene, name_of
from loba_common.rules import Rules
from loba_common.view import View
from loba_protocol.limits import NAME_CELLS

_NAME_COLUMN = NAME_CELLS + 1
_SHEET_COLUMN = 5
_BARS = "▁▂▃▄▅▆▇█"


def draw_scores(canvas: Canvas, area: Area, rules: Rules, scene: Scene) -> None:
    view, rows = scene.view, len(scene.players)
    result, rest = area.top_and_rest(rows + 1)
    sheet, rest = rest.top_and_rest(rows + 1)
    _draw_result(canvas, result._replace(height=rows + 2), rules, scene)
    sheet = sheet._replace(height=rows + 2)
    if view.winner is None:
        _draw_sheet(canvas, sheet, scene)
    else:
        _draw_chart(canvas, sheet, scene)
    if scene.lesson:
        inside = canvas.box(rest, Phrase("panel.tutorial"), joined=True)
        canvas.paragraph(inside, canvas.say(scene.lesson), "class:lesson")
    else:
        draw_log(canvas, rest, scene.log, scene.log_scroll, joined=True)


def _draw_names(canvas: Canvas, inside: Area, scene: Scene, starred: int | None) -> None:
    for seat in range(len(scene.players)):
        name = name_of(canvas, scene.players, seat, scene.view.seat)
        style = "class:mine" if seat == starred else ""
        canvas.put(inside.x - 1, inside.y + seat, "▶" if seat == starred else " ", "class:key")
        canvas.put(inside.x, inside.y + seat, name, style, stop=inside.x + NAME_CELLS)


def _draw_result(canvas: Canvas, area: Area, rules: Rules, scene: Scene) -> None:
    view, result = scene.view, scene.view.result
    assert result
    blocked = result.went_out is None
    inside = canvas.box(area, Phrase("score.blocked" if blocked else "score.title", n=view.hand_no))
    totals = inside.x + _NAME_COLUMN + 47
    canvas.put_right(totals + 1, area.y, f" {canvas.say(Phrase('score.columns'))} ", "class:dim")
    _draw_names(canvas, inside, scene, result.went_out)
    for seat, (hand, points) in enumerate(zip(result.hands, result.points, strict=True)):
        x, y = inside.x + _NAME_COLUMN, inside.y + seat
        if seat == result.went_out:
            how = Phrase("score.bonus" if points else "score.went_out")
            canvas.put(x, y, canvas.say(how), "class:mine")
        canvas.put_rich(x, y, canvas.cards(in_order(rules, hand, "rank")))
        added = f"{points:+}" if hand or seat == result.went_out else ""
        canvas.put_right(totals, y, f"{added} {view.scores[seat]:>5}")
        if tag := standing_of(rules, view, seat):
            canvas.put(totals + 1, y, canvas.say(tag), "class:refusal", stop=inside.right + 1)


def _draw_sheet(canvas: Canvas, area: Area, scene: Scene) -> None:
    inside = canvas.box(area, Phrase("score.sheet"), joined=True)
    _draw_names(canvas, inside, scene, None)
    room = (inside.width - _NAME_COLUMN) // _SHEET_COLUMN
    latest = list(enumerate(scene.view.sheet, 1))[-room:]
    for column, (hand_no, row) in enumerate(latest, 1):
        right = inside.x + _NAME_COLUMN + column * _SHEET_COLUMN
        canvas.put_right(right + 1, area.y, f" {hand_no} ", "class:dim")
        for seat, points in enumerate(row.points):
            canvas.put_right(right, inside.y + seat, "·" if points is None else str(points))


def _draw_chart(canvas: Canvas, area: Area, scene: Scene) -> None:
    view = scene.view
    inside = canvas.box(area, Phrase("score.chart"), joined=True)
    _draw_names(canvas, inside, scene, view.winner)
    room = inside.width - _NAME_COLUMN - 7
    for seat in range(len(scene.players)):
        style = "class:key" if seat == view.winner else "class:dim"
        x = canvas.put(inside.x + _NAME_COLUMN, inside.y + seat, _bars(view, seat, room), style)
        canvas.put_right(x + 6, inside.y + seat, str(view.scores[seat]))


def _bars(view: View, seat: int, room: int) -> str:
    """A seat's total after each hand, on a scale that all seats share."""
    rows = view.sheet[:: -(len(view.sheet) // room + 1)][::-1]
    totals = [total for row in rows for total in row.totals]
    low, high = min(totals, default=0), max(totals, default=0)
    width = min(4, room // max(1, len(rows)))
    return "".join(
        width * " "
        if row.points[seat] is None
        else width * _BARS[(row.totals[seat] - low) * (len(_BARS) - 1) // max(1, high - low)]
        for row in rows
    )
