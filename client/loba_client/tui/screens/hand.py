"""The player's cards, at the foot of the table."""

from loba_client.model.selection import Selection
from loba_client.texts import JOKER_SYMBOL, Phrase, card_symbol
from loba_client.tui.bindings import CARD_KEYS
from loba_client.tui.screens.canvas import Area, Canvas, card_style
from loba_common.cards import Card
from loba_common.scoring import hand_points

_CARD_WIDTH = 6
_TALL_CARDS_FROM_ROWS = 28


def hand_height(screen: Area) -> int:
    """A card, the row that it rises into, and the row of keys."""
    return 6 if screen.height >= _TALL_CARDS_FROM_ROWS else 5


def draw_hand(canvas: Canvas, area: Area, selection: Selection) -> None:
    slots, view = selection.hand.slots, selection.view
    x, step = area.x + 1, min(_CARD_WIDTH, (area.width - 6) // (len(slots) or 1))
    for index, slot in enumerate(slots):
        key, click = CARD_KEYS[index : index + 1], f"card:{index}"
        foot = canvas.say(Phrase("tag.new")) if slot is selection.hand.new else ""
        _draw_card(canvas, area._replace(x=x), slot.card, (key, click), slot.chosen, foot)
        if index == selection.cursor:
            canvas.put(x + 1, area.bottom - 1, f"[{key:1}]", "class:lit", click)
        x += step
    if selection.taking and view.discard:
        _draw_card(canvas, area._replace(x=x), view.discard, ("d", "d"), True, "")
    if 0 < len(slots) <= len(CARD_KEYS) + 1:
        cost = Phrase("panel.in_hand", n=hand_points(selection.rules, view.hand))
        canvas.put_right(area.right - 1, area.bottom - 1, canvas.say(cost), "class:dim")


def _draw_card(
    canvas: Canvas, area: Area, card: Card, keys: tuple[str, str], chosen: bool, foot: str
) -> None:
    shown, key = keys
    symbol = card_symbol(card)
    if area.height > 5:
        faces = [symbol, ""] if symbol == JOKER_SYMBOL else [symbol[:-1], symbol[-1]]
    else:
        faces = [symbol]
    frame = "class:chosen" if chosen else "class:frame"
    x, top = area.x, area.y + (not chosen)
    for y in range(area.y, area.bottom):
        canvas.put(x, y, "     ", click=key)
    canvas.put(x, top, "╭───╮", frame, key)
    for y, face in enumerate(faces, top + 1):
        canvas.put(x, y, "│   │", frame, key)
        canvas.put(x + 1, y, face.center(3), f"bold {card_style(symbol)}", key)
    canvas.put(x, top + len(faces) + 1, "╰───╯", frame, key)
    canvas.put(x + 1, top + len(faces) + 1, foot, "class:key", key)
    canvas.put(x + 2, area.bottom - 1, shown, "class:chosen" if chosen else "class:dim", key)
