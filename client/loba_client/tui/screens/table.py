"""The table: piles and melds, the players, and the log."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from loba_client.model.narration import Entry, fresh_cards, meld_letter
from loba_client.model.wording import presence
from loba_client.texts import Phrase, card_symbol
from loba_client.tui.screens.canvas import Area, Canvas, card_style, cells
from loba_client.tui.screens.log import draw_log
from loba_common.events import Discarded, Event
from loba_common.view import View
from loba_protocol.messages import Player

_SIDE_WIDTHS = 34, 56
_MELD_COLUMN = 15
_LESSON_ROWS = 7


class Scene(NamedTuple):
    """What is on a table, live or in a replay."""

    view: View
    players: Sequence[Player]
    events: Sequence[Event]
    log: Sequence[Entry]
    log_scroll: int = 0
    lit: Collection[int | None] = ()  # the melds that the chosen cards fit
    taking: bool = False
    lesson: Phrase | None = None


def draw_table(canvas: Canvas, area: Area, scene: Scene) -> None:
    side = max(_SIDE_WIDTHS[0], min(area.width * 2 // 5, _SIDE_WIDTHS[1]))
    left, right = area.left_and_rest(area.width - side)
    felt = canvas.box(left, Phrase("panel.table"))
    if scene.lesson:
        felt, lesson = felt.top_and_rest(felt.height - _LESSON_ROWS)
        canvas.paragraph(lesson, canvas.say(scene.lesson), "class:lesson")
    piles, melds = felt.top_and_rest(2)
    _draw_piles(canvas, piles, scene)
    _draw_melds(canvas, melds, scene)
    players = right._replace(height=len(scene.players) + 2)
    _draw_players(canvas, players, scene)
    draw_log(
        canvas, right.top_and_rest(players.height - 1)[1], scene.log, scene.log_scroll, joined=True
    )


def name_of(canvas: Canvas, players: Sequence[Player], seat: int, me: int | None) -> str:
    return canvas.say(Phrase("tag.you") if seat == me else players[seat].name)


def _draw_piles(canvas: Canvas, area: Area, scene: Scene) -> None:
    view, y = scene.view, area.y
    stock = f" {canvas.say(Phrase('panel.stock'))} ▒▒ {view.stock} "
    x = canvas.put(area.x, y, stock, click="s") + 4
    x = canvas.put(x, y, f" {canvas.say(Phrase('panel.discard'))} ", click="pile:discards")
    if view.discard is None:
        canvas.put(x, y, "[   ]", "class:dim", "pile:discards")
        return
    thrown = bool(scene.events) and isinstance(scene.events[-1], Discarded)
    style = "class:lit" if scene.taking else ""
    x = canvas.put_rich(x, y, f"[ {card_symbol(view.discard)} ]", style, "pile:discards")
    if thrown:
        canvas.put(x, y, "•", "class:key", "pile:discards")


def _draw_melds(canvas: Canvas, area: Area, scene: Scene) -> None:
    view = scene.view
    fresh = fresh_cards(scene.events, view.out.count(False))
    widths = [3 + cells(canvas.cards(meld.cards)) for meld in view.melds]
    # The marker of the first column sits in the margin, which leaves room for three columns.
    area = area._replace(x=area.x - 1, width=area.width + 2)
    spots = _flow(widths, area.width, _MELD_COLUMN)
    if spots and spots[-1][1] >= area.height:
        spots = _flow(widths, area.width, 1)
    spacing = 2 if spots and spots[-1][1] * 2 < area.height - 1 else 1
    for index, (meld, (column, row)) in enumerate(zip(view.melds, spots, strict=True)):
        x, y, click = area.x + column, area.y + row * spacing, f"meld:{index}"
        if y >= area.bottom:
            canvas.cut_off.append(click)
            continue
        lit = "class:lit" if index in scene.lit else ""
        changed = any((index, card) in fresh for card in meld.cards)
        x = canvas.put(x, y, "▶" if lit else "•" if changed else " ", "class:key", click)
        x = canvas.put(x, y, meld_letter(index), lit or "class:dim", click)
        for card in meld.cards:
            symbol = card_symbol(card)
            style = f"{card_style(symbol)} {lit} {'class:fresh' if (index, card) in fresh else ''}"
            x = canvas.put(canvas.put(x, y, " ", lit, click), y, symbol, style, click, area.right)


def _flow(widths: list[int], room: int, grid: int) -> list[tuple[int, int]]:
    """The column and row of each item, starting each on a multiple of `grid`."""
    spots, x, row = [], 0, 0
    for width in widths:
        if x and x + width > room:
            x, row = 0, row + 1
        spots.append((x, row))
        x = -(-(x + width + 1) // grid) * grid
    return spots


def _draw_players(canvas: Canvas, area: Area, scene: Scene) -> None:
    view = scene.view
    inside = canvas.box(area, Phrase("panel.players"))
    canvas.put_right(
        inside.right + 1, area.y, f" {canvas.say(Phrase('panel.columns'))} ", "class:dim"
    )
    for seat, player in enumerate(scene.players):
        y, on_turn = inside.y + seat, seat == view.turn and view.result is None
        style = "class:dim" if view.out[seat] else "class:mine" if on_turn else ""
        tag = Phrase("tag.out") if view.out[seat] else presence(player)
        canvas.put(inside.x - 1, y, "▶" if on_turn else " ", "class:key")
        name = name_of(canvas, scene.players, seat, view.seat)
        canvas.put(inside.x, y, name, style, stop=inside.right - 14)
        if tag:
            canvas.put_right(inside.right - 8, y, canvas.say(tag), "class:key")
        count = "" if view.out[seat] else view.counts[seat]
        canvas.put_right(inside.right, y, f"{count:>2} {view.scores[seat]:>4}", style)
