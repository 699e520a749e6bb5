"""The tournament's panel in the lobby."""

from loba_client.keys import KEYS
from loba_client.model.session.tournament_status import TournamentStatus
from loba_client.texts import Phrase
from loba_client.tui.screens.canvas import Area, Canvas
from loba_protocol.limits import NAME_CELLS


def draw_tournament(canvas: Canvas, area: Area, status: TournamentStatus) -> None:
    click = KEYS["tournament"]
    inside = canvas.box(area, Phrase("tournament.title"), joined=True, click=click)
    room = canvas.paragraph(inside, canvas.say(status.headline), "class:title")
    if status.clock:
        room = canvas.paragraph(room, canvas.say(status.clock), "class:dim")
    rows = status.leaders(room.height)
    for y, (place, entry) in enumerate(rows, room.y):
        style = "class:mine" if place == status.place else "class:dim" if entry.withdrawn else ""
        x = canvas.put(room.x, y, f"{place:>2} ", "class:dim", click)
        canvas.put(x, y, canvas.say(entry.name), style, click, x + NAME_CELLS)
        if status.scored:
            points = f"{'★ ' * bool(entry.final_place)}{entry.points:>3}"
            canvas.put_right(room.right, y, points, style, click)
    if hidden := len(status.news.standings) - len(rows):
        canvas.put_right(room.right, area.bottom - 1, f" +{hidden} ", "class:key", click)
