"""The end of a hand, and of the game."""

from collections.abc import Collection

from loba_client.model.play.hand import in_order
from loba_client.model.table.wording import hand_title, standing_of, winner_phrase
from loba_client.texts import Phrase
from loba_client.tui.screens.canvas import Area, Canvas, cells
from loba_client.tui.screens.log import draw_log
from loba_client.tui.screens.scene import Scene
from loba_client.tui.screens.sheet import draw_legend, draw_sheet, sheet_width, shortened
from loba_common.rules import Rules
from loba_common.view import View
from loba_protocol.limits import NAME_CELLS

_NAME_COLUMN = NAME_CELLS + 1
_LESSON_ROWS = 7
_BARS = "▁▂▃▄▅▆▇█"


def draw_scores(canvas: Canvas, area: Area, rules: Rules, scene: Scene) -> None:
    if scene.view.winner is not None and not scene.lesson:
        banner, area = area.top_and_rest(1)
        _celebrate(canvas, banner, scene)
    rows = len(scene.players) + 2
    result, rest = area.top_and_rest(rows)
    _draw_result(canvas, result, rules, scene)
    if scene.lesson:
        rest, lesson = rest.top_and_rest(rest.height - _LESSON_ROWS)
        inside = canvas.box(lesson, Phrase("panel.tutorial"))
        canvas.paragraph(inside, canvas.say(scene.lesson), "class:lesson")
    sheet, side = rest.left_and_rest(max(sheet_width(scene.scores), rest.width * 11 // 20))
    draw_sheet(canvas, sheet, scene.scores)
    draw_legend(canvas, sheet)
    charted = scene.view.winner is not None and not scene.lesson
    if charted:
        _draw_chart(canvas, side._replace(height=rows), scene)
        side = side.top_and_rest(rows - 1)[1]
    draw_log(canvas, side, scene.log, scene.log_scroll, joined=charted)


def _celebrate(canvas: Canvas, area: Area, scene: Scene) -> None:
    words = f"  {canvas.say(winner_phrase(scene.view, scene.players))}  "
    won = scene.view.seat in scene.view.winners
    canvas.put_rich(area.x, area.y, ("★ ♠ ♥ ♦ ♣ " * area.width)[: area.width * won])
    x = area.x + max(0, area.width - cells(words)) // 2
    canvas.put(x, area.y, words, "class:lit bold", stop=area.right)


def _draw_names(
    canvas: Canvas, inside: Area, scene: Scene, starred: Collection[int | None]
) -> None:
    for seat, name in enumerate(scene.names):
        style = "class:mine" if seat in starred else ""
        canvas.put(inside.x - 1, inside.y + seat, "▶" if seat in starred else " ", "class:key")
        canvas.put(inside.x, inside.y + seat, shortened(canvas, name, inside.width), style)


def _draw_result(canvas: Canvas, area: Area, rules: Rules, scene: Scene) -> None:
    view, result = scene.view, scene.view.result
    assert result
    inside = canvas.box(area, hand_title(view))
    totals = inside.x + _NAME_COLUMN + 46
    canvas.put_right(totals + 1, area.y, f" {canvas.say(Phrase('score.columns'))} ", "class:dim")
    _draw_names(canvas, inside._replace(width=NAME_CELLS), scene, [result.went_out])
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


def _draw_chart(canvas: Canvas, area: Area, scene: Scene) -> None:
    view = scene.view
    inside = canvas.box(area, Phrase("sheet.chart"))
    longest = max(cells(canvas.say(name)) for name in scene.names)
    names, bars = inside.left_and_rest(min(longest, NAME_CELLS, inside.width // 3))
    _draw_names(canvas, names, scene, view.winners)
    for seat in range(len(scene.players)):
        style = "class:key" if seat in view.winners else "class:dim"
        canvas.put(bars.x + 1, bars.y + seat, _bars(view, seat, bars.width - 1), style)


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
