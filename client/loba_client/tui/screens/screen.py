"""The whole screen: the heading, the place's own part, the status line and the key bar.

What draws a game is imported when it is first needed, for a quick start.
"""

import math

from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Menu, Page
from loba_client.model.places import InLobby, Place, WaitingRoom
from loba_client.model.play.playing import Playing
from loba_client.model.play.scores import Scores
from loba_client.model.session.session import Session
from loba_client.model.table.wording import table_facts
from loba_client.model.tournament.page import tournament_facts
from loba_client.texts import Phrase, Words
from loba_client.tui.keyboard import Keyboard
from loba_client.tui.screens.canvas import Area, Canvas, cells, wrap
from loba_client.tui.screens.key_bar import draw_key_bar
from loba_client.tui.screens.log import draw_log
from loba_client.tui.screens.overlays import draw_menu
from loba_client.tui.screens.pages import draw_page
from loba_client.tui.screens.rooms import draw_entrance, draw_lobby, draw_waiting
from loba_client.tui.status_line import status_line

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
        from loba_client.tui.screens.replay import draw_replay, replay_facts

        _draw_heading(canvas, replay_facts(dialog))
        draw_replay(canvas, body, dialog)
    else:
        _draw_heading(canvas, _facts(client.place))
        _draw_timer(canvas, client.session, keyboard.clock())
        if isinstance(dialog, Page) and dialog.name == "log":
            draw_log(canvas, body, client.session.log, cursors.log_scroll)
        elif isinstance(dialog, Page):
            draw_page(canvas, body, dialog, cursors)
        elif isinstance(dialog, Menu) and dialog.name == "solo" and dialog.required:
            draw_entrance(canvas, body, client)  # a private server's lobby is of no interest
            body = body.top_and_rest(_LOGO_ROWS)[1]
        elif pages := [d for d in client.dialogs if isinstance(d, Page) and d.name != "log"]:
            draw_page(canvas, body, pages[-1], cursors)
        else:
            _draw_place(canvas, body, keyboard)
        if isinstance(dialog, Menu):
            canvas.forget_clicks()  # what lies under it would be taken for its own keys
            draw_menu(canvas, body, dialog, cursors.item(dialog))
    said, rest = _split_status(" ".join(map(canvas.say, status_line(client, cursors))), status)
    _draw_status(canvas, status, keyboard, said)
    if rest:
        from loba_client.tui.screens.game import draw_over_the_table

        draw_over_the_table(canvas, body, rest)
    draw_key_bar(canvas, keys, keyboard)


def _split_status(text: str, area: Area) -> tuple[str, str]:
    """All of it, or its first sentence and the rest. A status that grew would move the table."""
    first, stop, rest = text.partition(". ")
    return (text, "") if len(wrap(text, area.width)) <= area.height else (first + stop[:1], rest)


def _facts(place: Place) -> list[Words]:
    session = place.session
    if isinstance(place, Playing) and session is not place.context.session:  # a retry has its own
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
        case InLobby() | WaitingRoom() if keyboard.client.sitting_down:
            draw_entrance(canvas, area, keyboard.client)
        case InLobby():
            draw_lobby(canvas, area, place, keyboard.cursors)
        case WaitingRoom():
            draw_waiting(canvas, area, place, keyboard.cursors)
        case Playing() | Scores():
            from loba_client.tui.screens.game import draw_game

            draw_game(canvas, area, keyboard)
        case _:
            draw_entrance(canvas, area, keyboard.client)


def _draw_status(canvas: Canvas, area: Area, keyboard: Keyboard, said: str) -> None:
    client = keyboard.client
    if client.notice or (client.session.trouble and not client.dialog):
        style = "class:refusal"
    elif client.warning and not client.advice:
        style = "class:alarm"
    else:
        style = "class:mine" if client.session.awaited else ""
    canvas.paragraph(area, said, style)
