"""The piles, and each player with their melds.

Where a thing goes depends only on the window and the number of seats, so nothing moves in a hand.
"""

from loba_client.model.session.narration import fresh_cards, on_last_card, said
from loba_client.model.table.wording import presence
from loba_client.texts import Phrase, card_symbol
from loba_client.tui.screens.canvas import Area, Canvas, card_style, cells
from loba_client.tui.screens.melds import SHORT_CARDS, TALL_CARDS, draw_meld
from loba_client.tui.screens.scene import Scene
from loba_common.cards import Card, Cards
from loba_common.events import Discarded, Flipped
from loba_protocol.limits import NAME_CELLS
from loba_protocol.reactions import EMBLEMS

_PILE_ROWS = 2
_MELDS_EACH = 3  # all that nine cards make
_NAME_COLUMN = 24
_WIDTH_FOR_NAMES_BESIDE = _NAME_COLUMN + _MELDS_EACH * 18
_WIDEST_MELD = 34
_TALLEST_SEAT = 7
_EMBLEMS = dict(zip(EMBLEMS, "Ѡʊ☼☾✿↯♪♔▲≈", strict=True))


def draw_felt(canvas: Canvas, area: Area, scene: Scene) -> None:
    # Marks sit in the margins, which leaves the melds more room.
    area = area._replace(x=area.x - 1, width=area.width + 2)
    seats, beside = len(scene.players), area.width >= _WIDTH_FOR_NAMES_BESIDE

    def meld_rows(pile_rows: int) -> int:
        each = (area.height - pile_rows) // seats
        rows = each if beside and each >= SHORT_CARDS else each - 1
        return min(rows, TALL_CARDS) if rows >= SHORT_CARDS else 1

    # The piles become cards unless that would turn the melds' cards back into text.
    keeps_cards = meld_rows(TALL_CARDS) > 1 or meld_rows(_PILE_ROWS) == 1
    roomy = keeps_cards and area.height >= TALL_CARDS + 2 * seats
    piles, rest = area.top_and_rest(TALL_CARDS if roomy else _PILE_ROWS)
    (_draw_piles_as_cards if roomy else _draw_piles)(canvas, piles, scene)
    rows, step = meld_rows(piles.height), min(rest.height // seats, _TALLEST_SEAT)
    fresh = fresh_cards(scene.events, scene.view.out.count(False))
    for seat in range(seats):
        room = rest._replace(y=rest.y + seat * step, height=rows)
        if beside and rows > 1:
            who, room = room.left_and_rest(_NAME_COLUMN)
            _draw_player_in_a_column(canvas, who, scene, seat)
        else:
            _draw_player_in_a_row(canvas, room, scene, seat)
            room = room._replace(y=room.y + 1)
        _draw_melds(canvas, room, scene, seat, fresh)


def _draw_piles(canvas: Canvas, area: Area, scene: Scene) -> None:
    view, y, click = scene.view, area.y, "pile:discards"
    stock = f" {canvas.say(Phrase('panel.stock'))} ▒▒ {view.stock:<2} "
    x = canvas.put(area.x, y, stock, click="s") + 3
    x = canvas.put(x, y, f" {canvas.say(Phrase('panel.discard'))} ", click=click)
    top = card_symbol(view.discard) if view.discard else " "
    x = canvas.put_rich(x, y, f"[ {top} ]", "class:lit" if scene.taking else "", click)
    canvas.put(x, y, _just_thrown(scene), "class:key", click)
    under = Area(area.x + 1, y + 1, area.width - 2, 1)
    _draw_recalled(canvas, under, "panel.before", scene.aids.under_the_top)


def _draw_piles_as_cards(canvas: Canvas, area: Area, scene: Scene) -> None:
    view, y, click = scene.view, area.y, "pile:discards"
    x = canvas.put(area.x + 1, y + 1, f"{canvas.say(Phrase('panel.stock'))} ", click="s")
    _draw_pile(canvas, x, y, ("▒▒▒", f"{view.stock:>3}"), "", "s")
    x = canvas.put(x + 7, y + 1, f"{canvas.say(Phrase('panel.discard'))} ", click=click)
    top = card_symbol(view.discard) if view.discard else ""
    look = f"bold {card_style(top)} {'class:lit' * scene.taking}" if top else ""
    _draw_pile(canvas, x, y, (top[:-1] or top, top[1:][-1:]), look, click)
    canvas.put(x + 5, y + 1, _just_thrown(scene), "class:key", click)
    under = Area(x + 7, y + 1, area.right - x - 8, 2)
    _draw_recalled(canvas, under, "panel.before", scene.aids.under_the_top)


def _draw_pile(
    canvas: Canvas, x: int, y: int, face: tuple[str, str], style: str, click: str
) -> None:
    for row, line in enumerate(("╭───╮", "│   │", "│   │", "╰───╯"), y):
        canvas.put(x, row, line, "class:frame", click)
    for row, line in enumerate(face, y + 1):
        canvas.put(x + 1, row, line.center(3), style, click)


def _just_thrown(scene: Scene) -> str:
    return "•" if scene.events and isinstance(scene.events[-1], Discarded | Flipped) else ""


def _draw_recalled(canvas: Canvas, area: Area, label: str, newest_first: Cards) -> None:
    """As many of the latest as fit."""
    text = canvas.say(Phrase(label))
    if not newest_first or (area.height == 1 and cells(text) + 4 > area.width):
        return
    x, y = canvas.put(area.x, area.y, text, "class:dim") + 1, area.y
    for symbol in map(card_symbol, newest_first):
        if x + len(symbol) > area.right:
            x, y = area.x, y + 1
        if y >= area.bottom:
            break
        x = canvas.put(x, y, symbol, card_style(symbol)) + 1


def _draw_name(canvas: Canvas, area: Area, scene: Scene, seat: int) -> tuple[int, str]:
    """Returns the column after it, and the seat's style."""
    view = scene.view
    on_turn = seat == view.turn and view.result is None
    style = "class:dim" if view.out[seat] else "class:mine" if on_turn else ""
    x = canvas.put(area.x, area.y, "▶" if on_turn else " ", "class:key")
    name = canvas.say(scene.names[seat])
    x = canvas.put(x, area.y, name, style, stop=x + NAME_CELLS)
    if sign := _EMBLEMS.get(scene.players[seat].emblem):
        x = canvas.put(x + 1, area.y, sign, "class:key")
    if tag := Phrase("tag.out") if view.out[seat] else presence(scene.players[seat]):
        x = canvas.put(x + 1, area.y, canvas.say(tag), "class:key")
    return x, style


def _draw_player_in_a_row(canvas: Canvas, area: Area, scene: Scene, seat: int) -> None:
    view, right = scene.view, area.right - 1
    x, style = _draw_name(canvas, area, scene, seat)
    count = "" if view.out[seat] else view.counts[seat]
    canvas.put_right(right, area.y, f"{count:>2} {view.scores[seat]:>5}", style)
    x = max(x + 2, area.x + area.width // _MELDS_EACH + 1)
    _draw_news(canvas, Area(x, area.y, right - 9 - x, 1), scene, seat)


def _draw_player_in_a_column(canvas: Canvas, area: Area, scene: Scene, seat: int) -> None:
    view, x, y = scene.view, area.x + 1, area.y + 1
    _, style = _draw_name(canvas, area, scene, seat)
    if not view.out[seat]:
        count = view.counts[seat]
        canvas.put(canvas.put(x, y, f"{count:<2} ", style), y, "▌" * min(count, 10), "class:dim")
    canvas.put_right(
        area.right - 1, y, canvas.say(Phrase("panel.total", n=view.scores[seat])), style
    )
    _draw_news(canvas, Area(x, y + 1, area.width - 2, area.height - 2), scene, seat)


def _draw_news(canvas: Canvas, area: Area, scene: Scene, seat: int) -> None:
    """What the player has just said, or else what is known of their hand."""
    line = scene.said.get(scene.players[seat].name)
    if line and line.reaction:
        words = f"» {canvas.say(said(line).words)}"
        canvas.put(area.x, area.y, words, "class:chat reverse", stop=area.right)
        return
    if seat in on_last_card(scene.view):
        words = canvas.say(Phrase("tag.last_card"))
        x = canvas.put(area.x, area.y, words, "class:alarm", stop=area.right) + 1
        area = area._replace(x=x, width=area.right - x, height=1)
    _draw_recalled(canvas, area, "panel.took", scene.aids.taken.get(seat, ())[::-1])


def _draw_melds(
    canvas: Canvas, area: Area, scene: Scene, seat: int, fresh: set[tuple[int, Card]]
) -> None:
    owned = [each for each in enumerate(scene.view.melds) if each[1].owner == seat]
    step = min(area.width // max(_MELDS_EACH, len(owned)), _WIDEST_MELD)
    for place, (index, meld) in enumerate(owned):
        x = area.x + place * step
        room = area._replace(x=x, width=step if place + 1 < len(owned) else area.right - x)
        new = tuple(card for card in meld.cards if (index, card) in fresh)
        draw_meld(canvas, room, index, meld, new, lit=index in scene.lit)


def names_have_columns(area: Area, seats: int) -> bool:
    """Whether `draw_felt` puts names above the melds, with figures that need a heading."""
    return (
        area.width + 2 < _WIDTH_FOR_NAMES_BESIDE or area.height - _PILE_ROWS < SHORT_CARDS * seats
    )
