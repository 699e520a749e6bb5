"""The whole screen: the heading, the mode's own part, the status line and the key bar."""

import math

from loba_client.controls.menu import Menu
from loba_client.controls.pages import Page, Replaying
from loba_client.controls.playing import Playing
from loba_client.controls.rooms import Lobby, Waiting
from loba_client.controls.scores import Scores
from loba_client.controls.ui import Ui
from loba_client.hand import in_order
from loba_client.screens.canvas import Area, Canvas, cells
from loba_client.screens.hand import draw_hand, hand_height
from loba_client.screens.overlays import draw_menu, draw_page
from loba_client.screens.rooms import draw_entrance, draw_lobby, draw_waiting
from loba_client.screens.scores import draw_scores
from loba_client.screens.table import Scene, draw_table
from loba_client.texts import Phrase, Words
from loba_client.wording import table_facts
from loba_common.rules import MAX_SEATS
from loba_common.view import View, view_of
from loba_protocol.limits import NAME_CELLS
from loba_protocol.messages import Player

MIN_WIDTH, MIN_HEIGHT = 80, 24
_KEY_NAMES = {
    "enter": "Enter",
    "escape": "Esc",
    "tab": "Tab",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "pageup": "PgUp",
    "pagedown": "PgDn",
}


def fits(area: Area) -> bool:
    return area.width >= MIN_WIDTH and area.height >= MIN_HEIGHT


def draw_screen(canvas: Canvas, ui: Ui) -> None:
    area = canvas.area
    if not fits(area):
        size = Phrase("panel.too_small", width=area.width, height=area.height)
        canvas.paragraph(area._replace(width=max(area.width, 4)), canvas.say(size))
        return
    body, foot = area.top_and_rest(1)[1].top_and_rest(area.height - 5)
    status, keys = foot._replace(x=1, width=area.width - 2).top_and_rest(2)
    mode = ui.mode
    if ui.prompt and ui.prompt.required:
        draw_entrance(canvas, body, ui)
    elif isinstance(mode, Replaying):
        _draw_replay(canvas, body, mode)
    else:
        _draw_heading(canvas, _facts(ui), ui)
        if isinstance(mode, Page):
            draw_page(canvas, body, mode)
        else:
            _draw_base(canvas, body, ui)
        if isinstance(mode, Menu):
            canvas.forget_clicks()  # what lies under it would be taken for its own keys
            draw_menu(canvas, body, mode)
    _draw_status(canvas, status, ui)
    _draw_keys(canvas, keys, ui)


def _facts(ui: Ui) -> list[Words]:
    session = ui.session
    if session.table:
        return list(table_facts(session.table, session.view))
    return [session.welcome.server, session.welcome.name] if session.welcome else []


def _draw_heading(canvas: Canvas, facts: list[Words], ui: Ui | None = None) -> None:
    x = canvas.put(1, 0, "Loba", "class:key")
    canvas.put(x + 2, 0, "  ".join(map(canvas.say, facts)))
    if ui and (ends := ui.session.turn_ends):
        left = max(0, math.ceil(ends - ui.clock()))
        style = "class:alarm" if left <= 10 and ui.session.awaited else "class:title"
        canvas.put_right(canvas.area.width, 0, f" {left // 60}:{left % 60:02} ", style)


def _draw_base(canvas: Canvas, area: Area, ui: Ui) -> None:
    match mode := ui.base:
        case Lobby():
            draw_lobby(canvas, area, mode)
        case Waiting():
            draw_waiting(canvas, area, mode)
        case Playing():
            selection = mode.selection
            hand_rows = hand_height(canvas.area) if mode.view.hand else 0
            table, hand = area.top_and_rest(area.height - hand_rows)
            lit = {meaning.onto for meaning in selection.possible()}
            draw_table(
                canvas, table, _scene(ui, mode.view)._replace(lit=lit, taking=selection.taking)
            )
            draw_hand(canvas, hand, selection)
        case Scores():
            if mode.showing_melds:
                draw_table(canvas, area, _scene(ui, mode.view))
            else:
                draw_scores(canvas, area, mode.table.rules, _scene(ui, mode.view))
            if ui.mode is mode:
                mode.drawn()
        case _:
            draw_entrance(canvas, area, ui)


def _scene(ui: Ui, view: View) -> Scene:
    session, tutor = ui.session, ui.evening.tutor
    assert session.table
    lesson = Phrase(f"lesson.{tutor.lesson.topic}") if tutor else None
    return Scene(
        view, session.table.players, session.events, session.log, ui.log_scroll, lesson=lesson
    )


def _draw_replay(canvas: Canvas, area: Area, mode: Replaying) -> None:
    replay, game = mode.replay, mode.replay.game
    _draw_heading(canvas, [Phrase("replay.title", game=replay.number, n=game.hand_no)])
    table, hands = area.top_and_rest(area.height - MAX_SEATS)
    players = [Player(name, bot=False, connected=True) for name in replay.names]
    draw_table(
        canvas, table, Scene(view_of(game, None), players, game.log, replay.story(area.height))
    )
    for seat, (name, hand) in enumerate(zip(replay.names, game.hands, strict=True)):
        style = "class:mine" if seat == game.turn else ""
        canvas.put(2, hands.y + seat, canvas.say(name), style, stop=2 + NAME_CELLS)
        canvas.put_rich(
            4 + NAME_CELLS, hands.y + seat, canvas.cards(in_order(game.rules, hand, "suit"))
        )


def _draw_status(canvas: Canvas, area: Area, ui: Ui) -> None:
    text = " ".join(map(canvas.say, ui.status()))
    if ui.notice or (ui.session.trouble and not ui.overlays):
        style = "class:refusal"
    elif ui.warning and not ui.advice:
        style = "class:alarm"
    else:
        style = "class:mine" if ui.session.awaited else ""
    canvas.paragraph(area, text, style)


def _draw_keys(canvas: Canvas, area: Area, ui: Ui) -> None:
    x, y = area.x, area.y
    if ui.prompt and not ui.prompt.required:
        x = canvas.put(x, y, f"{canvas.say(ui.prompt.label)}: ", "class:title")
        canvas.field = Area(x, y, area.right - x, 1)
        x, y = area.x, y + 1
    labels: dict[str, Phrase | None] = {}
    for action in ui.actions():
        labels.setdefault(action.key, action.label)
    for key, label in labels.items():
        if label:
            name, text = _KEY_NAMES.get(key, key), f" {canvas.say(label)}"
            if x + cells(name + text) > area.right:
                x, y = area.x, y + 1
            x = canvas.put(canvas.put(x, y, name, "class:key", key), y, text, "", key) + 2
