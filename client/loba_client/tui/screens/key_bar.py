"""The two rows of keys: above, what can be done now; below, what is always there."""

from loba_client.texts import Phrase
from loba_client.tui.keyboard import Keyboard
from loba_client.tui.screens.canvas import Area, Canvas, cells

_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_NAMED = ("enter", "escape", "tab", "pageup", "pagedown")
# Those that come and go are last, so that the others keep their places.
_LOWER_ROW = ("t", "p", "?", "q", "o", "+", "m", "h")


def key_name(canvas: Canvas, key: str) -> str:
    if key == " ":
        return canvas.say(Phrase("key.space"))
    return canvas.say(Phrase(f"key.{key}")) if key in _NAMED else _ARROWS.get(key, key)


def draw_key_bar(canvas: Canvas, area: Area, keyboard: Keyboard) -> None:
    question, labels = keyboard.client.question, dict(keyboard.key_bar())
    lower = [key for key in _LOWER_ROW if key in labels]
    upper = [key for key in labels if key not in lower]
    if question and not question.required:
        x = canvas.put(area.x, area.y, f"{canvas.say(question.prompt)}: ", "class:title")
        canvas.field = Area(x, area.y, area.right - x, 1)
        upper, lower = [], upper
    for y, keys in enumerate((upper, lower), area.y):
        x = area.x
        for key in keys:
            name, text = key_name(canvas, key), f" {canvas.say(labels[key])}"
            if key == "<" and ">" in labels:  # the two share one label
                text = ""
            if x + cells(name + text) > area.right:  # with no room in either row, it still works
                lower += [key] if keys is upper else []
                continue
            x = canvas.put(canvas.put(x, y, name, "class:key", key), y, text, "", key)
            x += 2 if text else 1
