"""Put a canvas on prompt-toolkit's screen, and turn clicks on it into keys."""

from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit.application import get_app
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
        self._left_out: set[int] = set()  # rows, of the last screen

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
        before, self.canvas = self.canvas, self._draw(width, height)
        self._write_changed_rows(screen, self.canvas, before)
        screen.height = height
        screen.visible_windows_to_write_positions[self] = write_position
        mouse_handlers.set_mouse_handler_for_range(0, width, 0, height, self._clicked)

    def _write_changed_rows(self, screen: Screen, canvas: Canvas, before: Canvas | None) -> None:
        """prompt-toolkit compares two screens cell by cell, so equal rows are left out of both."""
        last = get_app().renderer.last_rendered_screen  # None when it will draw everything
        typed_in = {each.field.y for each in (canvas, before) if each and each.field}
        left_out, self._left_out = self._left_out, set()
        for y in range(canvas.area.height):
            row = canvas.row(y)
            if last and before and before.area == canvas.area:
                if y not in typed_in and before.row(y) == row:
                    last.data_buffer.pop(y, None)
                    self._left_out.add(y)
                    continue
                if y in left_out:
                    last.data_buffer[y].update(enumerate(map(_char, *before.row(y))))
            screen.data_buffer[y].update(enumerate(map(_char, *row)))

    def _clicked(self, event: MouseEvent) -> None:
        key = _WHEEL.get(event.event_type)
        if event.event_type == MouseEventType.MOUSE_UP and self.canvas:
            key = self.canvas.click_at(*event.position)
        if key:
            self._press(key)
