"""The table: the felt, and beside it the score sheet, the moves and the talk."""

from loba_client.texts import Phrase
from loba_client.tui.screens.canvas import Area, Canvas
from loba_client.tui.screens.felt import draw_felt, names_have_columns
from loba_client.tui.screens.log import draw_log
from loba_client.tui.screens.scene import Scene
from loba_client.tui.screens.sheet import draw_sheet

_NARROWEST_FELT, _WIDEST_SIDE = 50, 64
_LESSON_ROWS = 6
_LOG_ROWS, _SHEET_ROWS = 13, range(5, 15)


def side_width(area: Area) -> int:
    return min(max(area.width // 3, min(area.width - _NARROWEST_FELT, 33)), _WIDEST_SIDE)


def draw_table(canvas: Canvas, area: Area, scene: Scene) -> None:
    left, side = area.left_and_rest(area.width - side_width(area))
    felt = canvas.box(left, Phrase("panel.table"))
    if scene.lesson:
        felt, lesson = felt.top_and_rest(
            max(felt.height - _LESSON_ROWS, 2 + 2 * len(scene.players))
        )
        canvas.paragraph(lesson, canvas.say(scene.lesson), "class:lesson")
    if names_have_columns(felt, len(scene.players)):
        columns = f" {canvas.say(Phrase('panel.columns'))} "
        canvas.put_right(felt.right + 1, left.y, columns, "class:dim")
    draw_felt(canvas, felt, scene)
    _draw_side(canvas, side, scene)


def _draw_side(canvas: Canvas, area: Area, scene: Scene) -> None:
    sheet_rows = min(area.height - _LOG_ROWS, area.height // 3 + 1, _SHEET_ROWS[-1])
    with_sheet = sheet_rows in _SHEET_ROWS and area.width >= 7 + 5 * len(scene.players)
    if with_sheet:
        draw_sheet(canvas, area._replace(height=sheet_rows + 1), scene.scores)
        area = area.top_and_rest(sheet_rows)[1]
    log, scroll = scene.log, scene.log_scroll
    if not scene.talk:
        draw_log(canvas, area, log, scroll, joined=with_sheet, title="moves")
        return
    # Each has its own room, so that talk never pushes the play out of sight.
    moves, talk = area.top_and_rest(area.height * 3 // 5)
    moves = moves._replace(height=moves.height + 1)
    draw_log(canvas, moves, log, scroll, joined=with_sheet, part="moves")
    draw_log(canvas, talk, log, scroll, joined=True, part="talk")
