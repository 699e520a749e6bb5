"""The player's cards, at the foot of the table."""

from loba_client.model.play.selection import Selection
from loba_client.model.play.steps import Marks, Step
from loba_client.model.session.narration import meld_letter
from loba_client.texts import JOKER_SYMBOL, Phrase, card_symbol
from loba_client.tui.bindings import CARD_KEYS
from loba_client.tui.screens.canvas import Area, Canvas, card_style
from loba_common.cards import Card
from loba_common.scoring import hand_points

_TALL_CARDS_FROM_ROWS, _LARGE_CARDS_FROM_ROWS = 28, 38


def hand_height(screen: Area) -> int:
    """A card, the row that it rises into, and the row of keys."""
    return 5 + sum(screen.height >= n for n in (_TALL_CARDS_FROM_ROWS, _LARGE_CARDS_FROM_ROWS))


def draw_hand(canvas: Canvas, area: Area, selection: Selection, marks: Marks) -> None:
    slots, view = selection.hand.slots, selection.view
    width = 7 if area.height > 6 and area.width >= 100 else 5
    x, step = area.x + 1, min(width + 1, (area.width - width - 1) // (len(slots) or 1))
    for index, slot in enumerate(slots):
        key, click = CARD_KEYS[index : index + 1], f"card:{index}"
        foot = canvas.say(Phrase("tag.new")) if slot is selection.hand.new else ""
        if slot in marks.cards:
            foot = _where_to(canvas, marks.cards[slot][1])
        room = area._replace(x=x, width=width)
        _draw_card(canvas, room, slot.card, (key, click), slot.chosen, foot)
        if index == selection.cursor:
            canvas.put(x + width // 2 - 1, area.bottom - 1, f"[{key:1}]", "class:lit", click)
        x += step
    if selection.taking and view.discard:
        _draw_card(canvas, area._replace(x=x, width=width), view.discard, ("d", "d"), True, "")
    if 0 < len(slots) <= len(CARD_KEYS) + 1:
        cost = canvas.say(Phrase("panel.in_hand", n=hand_points(selection.rules, view.hand)))
        right = min(area.right - 1, area.x + (len(CARD_KEYS) + 1) * step + len(cost))
        canvas.put_right(right, area.bottom - 1, cost, "class:dim")


def _where_to(canvas: Canvas, step: Step) -> str:
    if step.meld is not None:
        return f"→{meld_letter(step.meld)}"
    return canvas.say(Phrase("tag.meld" if step.kind == "meld" else "tag.throw"))


def _draw_card(
    canvas: Canvas, area: Area, card: Card, keys: tuple[str, str], chosen: bool, foot: str
) -> None:
    shown, key = keys
    symbol, inner = card_symbol(card), area.width - 2
    rank, suit = symbol[:-1] or symbol, "" if symbol == JOKER_SYMBOL else symbol[-1]
    if area.height > 6:
        faces = [rank.ljust(inner), symbol[-1], rank.rjust(inner)]
    else:
        faces = [rank, suit] if area.height > 5 else [symbol]
    frame = "class:chosen" if chosen else "class:frame"
    x, top = area.x, area.y + (not chosen)
    canvas.put(x, area.bottom - 2 if chosen else area.y, " " * area.width, click=key)
    canvas.put(x, top, f"╭{'─' * inner}╮", frame, key)
    for y, face in enumerate(faces, top + 1):
        canvas.put(x, y, f"│{' ' * inner}│", frame, key)
        canvas.put(x + 1, y, face.center(inner), f"bold {card_style(symbol)}", key)
    canvas.put(x, top + len(faces) + 1, f"╰{'─' * inner}╯", frame, key)
    if foot:  # a longer word takes the corners too
        canvas.put(x + (area.width - len(foot)) // 2, top + len(faces) + 1, foot, "class:key", key)
    canvas.put(x, area.bottom - 1, shown.center(area.width), frame if chosen else "class:dim", key)
