"""The whole screen: the heading, the place's own part, the status line and the key bar."""

import math
from functools import partial

from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu, Page
from loba_client.model.learn.retry import Retry
from loba_client.model.places import InLobby, Place, WaitingRoom
from loba_client.model.play.playing import Playing
from loba_client.model.play.scores import Scores
from loba_client.model.session.session import Session
from loba_client.model.table.wording import table_facts
from loba_client.model.tournament.page import tournament_facts
from loba_client.texts import Phrase, Words
from loba_client.tui.keyboard import Keyboard
from loba_client.tui.screens.canvas import Area, Canvas, cells, wrap
from loba_client.tui.screens.hand import draw_hand, hand_height
from loba_client.tui.screens.key_bar import draw_key_bar
from loba_client.tui.screens.log import draw_log
from loba_client.tui.screens.overlays import draw_menu, draw_note, draw_page
from loba_client.tui.screens.replay import draw_replay, replay_facts
from loba_client.tui.screens.rooms import draw_entrance, draw_lobby, draw_waiting
from loba_client.tui.screens.scene import Scene
from loba_client.tui.screens.scores import draw_scores
from loba_client.tui.screens.sheet import draw_sheet_page
from loba_client.tui.screens.table import draw_table, side_width
from loba_client.tui.status_line import status_line
from loba_common.view import View

# On Windows, prompt-toolkit keeps the last of a console's 80 columns to itself.
MIN_WIDTH, MIN_HEIGHT = 79, 24
_LOGO_ROWS = 5


def fits(area: Area) -> bool:
    return area.width >= MIN_WIDTH and area.height >= MIN_HEIGHT


def draw_screen(canvas: Canvas, keyboard: Keyboard) -> None:
    area = canvas.area
    if not fits(area):
        size = Phrase("panel.too_small", width=area.width, height=area.height)
        canvas.paragraph(area._replace(width=max(area.width, 4)), canvas.say(size))
        return
    client, cursors, dialog = keyboard.client, keyboard.cursors, keyboard.client.dialog
    body, foot = area.top_and_rest(1)[1].top_and_rest(area.height - 5)
    status, keys = foot._replace(x=1, width=area.width - 2).top_and_rest(2)
    if client.question and client.question.required:
        draw_entrance(canvas, body, client)
    elif isinstance(dialog, Replay):
        _draw_heading(canvas, replay_facts(dialog))
        draw_replay(canvas, body, dialog)
    else:
        _draw_heading(canvas, _facts(client.place))
        _draw_timer(canvas, client.session, keyboard.clock())
        if isinstance(dialog, Page) and dialog.name == "log":
            draw_log(canvas, body, client.session.log, cursors.log_scroll)
        elif isinstance(dialog, Page) and dialog.name == "sheet" and client.session.view:
            scene = _scene(keyboard, client.session.view)
            draw_sheet_page(canvas, body, scene, partial(cursors.top, dialog))
        elif isinstance(dialog, Page):
            draw_page(canvas, body, dialog, cursors)
        elif isinstance(dialog, Menu) and dialog.name == "solo" and dialog.required:
            draw_entrance(canvas, body, client)  # a private server's lobby is of no interest
            body = body.top_and_rest(_LOGO_ROWS)[1]
        else:
            _draw_place(canvas, body, keyboard)
        if isinstance(dialog, Menu):
            canvas.forget_clicks()  # what lies under it would be taken for its own keys
            draw_menu(canvas, body, dialog, cursors.item(dialog))
    said, rest = _split_status(" ".join(map(canvas.say, status_line(client, cursors))), status)
    _draw_status(canvas, status, keyboard, said)
    if rest:
        above_the_hand = body._replace(height=body.height - hand_height(area))
        draw_note(canvas, above_the_hand, side_width(area), rest)
    draw_key_bar(canvas, keys, keyboard)


def _split_status(text: str, area: Area) -> tuple[str, str]:
    """All of it, or its first sentence and the rest. A status that grew would move the table."""
    first, stop, rest = text.partition(". ")
    return (text, "") if len(wrap(text, area.width)) <= area.height else (first + stop[:1], rest)


def _facts(place: Place) -> list[Words]:
    session = place.session
    if isinstance(place, Retry):
        return [Phrase("review.retrying", n=place.view.hand_no)]
    if session.table:
        facts, of_the_round = table_facts(session.table, session.view), tournament_facts(session)
        return [*facts[:2], *of_the_round[1:], *facts[2:], *of_the_round[:1]]
    return [session.welcome.server, session.welcome.name] if session.welcome else []


def _draw_heading(canvas: Canvas, facts: list[Words]) -> None:
    x = canvas.put(1, 0, "Loba", "class:key")
    texts = list(map(canvas.say, facts))
    while texts[2:] and x + 2 + cells("  ".join(texts)) > canvas.area.width:
        texts.pop()
    canvas.put(x + 2, 0, "  ".join(texts))


def _draw_timer(canvas: Canvas, session: Session, now: float) -> None:
    if session.turn_ends:
        left = max(0, math.ceil(session.turn_ends - now))
        style = "class:alarm" if left <= 10 and session.awaited else "class:title"
        canvas.put_right(canvas.area.width, 0, f" {left // 60}:{left % 60:02} ", style)


def _draw_place(canvas: Canvas, area: Area, keyboard: Keyboard) -> None:
    match place := keyboard.client.place:
        case InLobby():
            draw_lobby(canvas, area, place, keyboard.cursors)
        case WaitingRoom():
            draw_waiting(canvas, area, place, keyboard.cursors)
        case Playing():
            selection = place.selection
            hand_rows = hand_height(canvas.area) if place.view.hand else 0
            table, hand = area.top_and_rest(area.height - hand_rows)
            lit = {option.onto for option in selection.possible()}
            draw_table(
                canvas,
                table,
                _scene(keyboard, place.view)._replace(lit=lit, taking=selection.taking),
            )
            draw_hand(canvas, hand, selection)
        case Scores():
            if place.showing_melds:
                draw_table(canvas, area, _scene(keyboard, place.view))
            else:
                draw_scores(canvas, area, place.table.rules, _scene(keyboard, place.view))
        case _:
            draw_entrance(canvas, area, keyboard.client)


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
    )


def _draw_status(canvas: Canvas, area: Area, keyboard: Keyboard, said: str) -> None:
    client = keyboard.client
    if client.notice or (client.session.trouble and not client.dialog):
        style = "class:refusal"
    elif client.warning and not client.advice:
        style = "class:alarm"
    else:
        style = "class:mine" if client.session.awaited else ""
    canvas.paragraph(area, said, style)
