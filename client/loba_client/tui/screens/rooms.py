"""The way in, the lobby and the waiting room."""

from loba_client.model.client import Client
from loba_client.model.lobby.rule_words import rule_sentences
from loba_client.model.places import InLobby, WaitingRoom
from loba_client.model.session.listing import table_phrase
from loba_client.model.session.session import Session
from loba_client.model.table.wording import presence
from loba_client.texts import Phrase
from loba_client.tui.cursors import Cursors
from loba_client.tui.screens.canvas import Area, Canvas, cells, wrap
from loba_client.tui.screens.log import draw_log
from loba_client.tui.screens.tournament import draw_tournament
from loba_common.rules import MAX_SEATS
from loba_protocol.club import Standing
from loba_protocol.limits import NAME_CELLS
from loba_protocol.lobby import TableRow

_LOGO = (
    "╭───╮╭───╮╭───╮╭───╮",
    "│ L ││ O ││ B ││ A │",
    "│ ♠ ││ ♥ ││ ♣ ││ ♦ │",
    "╰───╯╰───╯╰───╯╰───╯",
)
_SIDE_WIDTH = 32


def draw_entrance(canvas: Canvas, area: Area, client: Client) -> None:
    x = (area.width - cells(_LOGO[0])) // 2
    for y, line in enumerate(_LOGO, area.y):
        canvas.put(x, y, line, "class:key")
    tagline = canvas.say(Phrase("panel.tagline"))
    canvas.put((area.width - cells(tagline)) // 2, area.y + len(_LOGO), tagline, "class:dim")
    room = Area((area.width - 64) // 2, area.y + 7, 64, area.height - 7)
    question = client.question
    for words in question.why if question else [client.progress]:
        room = canvas.paragraph(room, canvas.say(words))
    if question:
        x = canvas.put(room.x, room.y + 1, f"{canvas.say(question.prompt)}: ", "class:title")
        canvas.field = Area(x, room.y + 1, room.right - x, 1)


def draw_lobby(canvas: Canvas, area: Area, place: InLobby, cursors: Cursors) -> None:
    session = place.session
    area = _draw_invitation(canvas, area, session)
    left, right = area.left_and_rest(area.width - _SIDE_WIDTH)
    tables, log = left.top_and_rest(left.height - left.height // 3 - 1)
    _draw_tables(
        canvas, tables._replace(height=tables.height + 1), place.rows, cursors.pointed(place)
    )
    draw_log(canvas, log, session.log, cursors.log_scroll, joined=True)
    if session.tournament:
        people, rest = right.top_and_rest(3)
        _draw_people(canvas, people._replace(height=4), list(session.listing.people))
        draw_tournament(canvas, rest, session.tournament)
        return
    people, rest = right.top_and_rest(right.height - 2 * (right.height // 3) - 1)
    tonight, all_time = rest.top_and_rest(rest.height // 2)
    _draw_people(canvas, people._replace(height=people.height + 1), list(session.listing.people))
    tonight = tonight._replace(height=tonight.height + 1)
    _draw_leaders(canvas, tonight, Phrase("standings.tonight"), session.standings.tonight)
    _draw_leaders(canvas, all_time, Phrase("standings.all_time"), session.standings.all_time)


def _draw_invitation(canvas: Canvas, area: Area, session: Session) -> Area:
    if not session.friends_address:
        return area
    invitation = Phrase("waiting.friends", address=session.friends_address)
    canvas.put(area.x + 1, area.bottom - 1, canvas.say(invitation))
    return area._replace(height=area.height - 1)


def _draw_tables(
    canvas: Canvas, area: Area, rows: list[TableRow], pointed: TableRow | None
) -> None:
    inside = canvas.box(area, Phrase("panel.tables"))
    if pointed is None:
        canvas.paragraph(inside, canvas.say(Phrase("lobby.none")), "class:dim")
        return
    # The table under the cursor is always in sight, below as many as fit above it.
    first = rows.index(pointed)
    room = inside.height - len(_table_lines(canvas, pointed, inside.width))
    while first and (room := room - len(_table_lines(canvas, rows[first - 1], inside.width))) >= 0:
        first -= 1
    y = inside.y
    for last, row in enumerate(rows[first:], first):
        lines = _table_lines(canvas, row, inside.width)
        if y + len(lines) > inside.bottom:
            canvas.put_right(inside.right, area.y, f" ↓ {len(rows) - last} ", "class:key", "down")
            break
        for index, line in enumerate(lines):
            style = "class:dim" if index else "class:lit" if row is pointed else "class:title"
            padded = line + " " * (inside.width - cells(line))
            canvas.put(inside.x, y + index, padded, style, f"table:{row.table}")
        canvas.put(inside.x - 1, y, "▶" if row is pointed else " ", "class:key")
        y += len(lines)


def _table_lines(canvas: Canvas, row: TableRow, width: int) -> list[str]:
    heading = table_phrase(row)
    names = ", ".join(map(canvas.say, row.players[:MAX_SEATS]))
    return [*wrap(canvas.say(heading), width), *(f"  {line}" for line in wrap(names, width - 2))]


def _draw_people(canvas: Canvas, area: Area, names: list[str]) -> None:
    inside = canvas.box(area, Phrase("panel.here", n=len(names)))
    lines = wrap(", ".join(map(canvas.say, names[:100])), inside.width)
    for y, line in zip(range(inside.y, inside.bottom), lines, strict=False):
        canvas.put(inside.x, y, line)


def _draw_leaders(canvas: Canvas, area: Area, title: Phrase, rows: tuple[Standing, ...]) -> None:
    inside = canvas.box(area, title, joined=True, click="s")
    columns = f" {canvas.say(Phrase('standings.short_columns'))} "
    canvas.put_right(inside.right + 1, area.y, columns, "class:dim", "s")
    for y, row in zip(range(inside.y, inside.bottom), rows, strict=False):
        canvas.put(inside.x, y, canvas.say(row.name), click="s", stop=inside.x + NAME_CELLS)
        canvas.put_right(inside.right, y, f"{row.wins}/{row.games} {row.chips:>+5}", click="s")


def draw_waiting(canvas: Canvas, area: Area, place: WaitingRoom, cursors: Cursors) -> None:
    table = place.table
    top, rules = _draw_invitation(canvas, area, place.session).top_and_rest(MAX_SEATS + 2)
    seats, log = top.left_and_rest(38)
    inside = canvas.box(seats, Phrase("panel.seats"))
    for seat in range(max(table.seats, len(table.players))):
        y = inside.y + seat
        x = canvas.put(inside.x, y, f"{seat + 1} ", "class:dim")
        if seat >= len(table.players):
            canvas.put(x, y, canvas.say(Phrase("waiting.free")), "class:dim", "b")
            continue
        player = table.players[seat]
        style = "class:mine" if seat == table.you else ""
        canvas.put(x, y, canvas.say(player.name), style, stop=x + NAME_CELLS)
        tags = [
            Phrase("tag.host") if table.hosted and seat == table.host else None,
            Phrase(f"level.{player.level}", fallback=player.level)
            if player.level
            else presence(player),
        ]
        canvas.put_right(inside.right, y, ", ".join(canvas.say(t) for t in tags if t), "class:dim")
    draw_log(canvas, log, place.session.log, cursors.log_scroll)

    room = canvas.box(rules, Phrase("waiting.rules", preset=table.preset), click="?")
    for sentence in map(canvas.say, rule_sentences(table)):
        if len(wrap(sentence, room.width)) > room.height:
            more = f" {canvas.say(Phrase('waiting.all_rules'))} "
            canvas.put_right(room.right, rules.bottom - 1, more, "class:key", "?")
            break
        room = canvas.paragraph(room, sentence)
