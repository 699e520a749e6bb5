"""The screens of a game in play: the table and the scores."""

from loba_client.model.play.playing import Playing
from loba_client.model.play.scores import Scores
from loba_client.texts import Phrase
from loba_client.tui.keyboard import Keyboard
from loba_client.tui.screens.canvas import Area, Canvas
from loba_client.tui.screens.hand import draw_hand, hand_height
from loba_client.tui.screens.overlays import draw_note
from loba_client.tui.screens.scene import Scene
from loba_client.tui.screens.scores import draw_scores
from loba_client.tui.screens.table import draw_table, side_width
from loba_common.view import View


def draw_game(canvas: Canvas, area: Area, keyboard: Keyboard) -> None:
    match place := keyboard.client.place:
        case Playing():
            selection = place.selection
            hand_rows = hand_height(canvas.area) if place.view.hand else 0
            table, hand = area.top_and_rest(area.height - hand_rows)
            marks = place.marks
            lit = {option.onto for option in selection.possible()} | {*marks.places}
            taking = selection.taking or "take" in lit
            draw_table(canvas, table, _scene(keyboard, place.view)._replace(lit=lit, taking=taking))
            draw_hand(canvas, hand, selection, marks)
        case Scores():
            if place.showing_melds:
                draw_table(canvas, area, _scene(keyboard, place.view))
            else:
                draw_scores(canvas, area, place.table.rules, _scene(keyboard, place.view))


def draw_over_the_table(canvas: Canvas, area: Area, note: str) -> None:
    above_the_hand = area._replace(height=area.height - hand_height(canvas.area))
    draw_note(canvas, above_the_hand, side_width(canvas.area), note)


def _scene(keyboard: Keyboard, view: View) -> Scene:
    session, taught = keyboard.client.place.session, keyboard.client.lesson
    assert session.table
    lesson = Phrase(f"lesson.{taught.topic}") if taught else None
    return Scene(
        view,
        session.table.players,
        session.events,
        session.aids,
        session.sheet.rows,
        session.log,
        keyboard.cursors.log_scroll,
        talk=keyboard.client.venue not in ("solo", "tutorial")
        and session is keyboard.client.session,
        lesson=lesson,
        said=session.just_said(),
    )
