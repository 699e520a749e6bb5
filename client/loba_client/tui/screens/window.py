"""Put a canvas on prompt-toolkit's screen, and turn clicks on it into keys."""

from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit.layout import FormattedTextControl, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType

from loba_client.tui.screens.canvas import Canvas

_WHEEL = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}
_char = lru_cache(maxsize=4096)(Char)


class CanvasWindow(Window):
    """Fills the terminal. A canvas is already cells, so laying it out as text would be a waste."""

    def __init__(self, draw: Callable[[int, int], Canvas], press: Callable[[str], None]) -> None:
        super().__init__(FormattedTextControl(focusable=True))
        self._draw = draw
        self._press = press
        self.canvas: Canvas | None = None
        self._rows: dict[int, tuple[object, dict[int, Char]]] = {}  # a key changes only a few

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        width, height = write_position.width, write_position.height
        canvas = self.canvas = self._draw(width, height)
        for y in range(height):
            row = canvas.row(y)
            if y not in self._rows or self._rows[y][0] != row:
                self._rows[y] = row, dict(enumerate(map(_char, *row)))
            screen.data_buffer[y].update(self._rows[y][1])
        screen.height = height
        screen.visible_windows_to_write_positions[self] = write_position
        mouse_handlers.set_mouse_handler_for_range(0, width, 0, height, self._clicked)

    def _clicked(self, event: MouseEvent) -> None:
        key = _WHEEL.get(event.event_type)
        if event.event_type == MouseEventType.MOUSE_UP and self.canvas:
            key = self.canvas.click_at(*event.position)
        if key:
            self._press(key)
