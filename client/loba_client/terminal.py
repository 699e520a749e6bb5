"""The full-screen client on prompt-toolkit: keys and clicks in, the canvas out."""

import asyncio
import sys
from functools import partial

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    Float,
    FloatContainer,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import ConditionalProcessor, PasswordProcessor
from prompt_toolkit.output import Output

from loba_client.charset import on_latin_layout
from loba_client.controls.mode import Prompt
from loba_client.controls.ui import Ui
from loba_client.evening import Evening
from loba_client.screens.canvas import Canvas
from loba_client.screens.screen import draw_screen, fits
from loba_client.screens.theme import THEME
from loba_client.screens.window import CanvasWindow
from loba_client.tasks import first_of
from loba_client.texts import Phrase, Texts
from loba_protocol.text import clean

_NAMED_KEYS = ("tab", "s-tab", "left", "right", "up", "down", "home", "end", "pageup", "pagedown")


class Terminal:
    def __init__(
        self, evening: Evening, input: Input | None = None, output: Output | None = None
    ) -> None:
        self.ui = Ui(evening, self.quit)
        self.ui.on_change = self._changed
        self.screen = CanvasWindow(self._draw, self._press)
        self._done = asyncio.Event()
        self._prompt: Prompt | None = None
        self._alerted = False
        self._tick: asyncio.TimerHandle | None = None

        self._line = Buffer(multiline=False)
        secret = Condition(lambda: bool(self._prompt and self._prompt.secret))
        self._typing = Condition(lambda: self._prompt is not None)
        hidden = ConditionalProcessor(PasswordProcessor(), secret)
        field = Window(BufferControl(self._line, input_processors=[hidden]))
        self._field = Float(ConditionalContainer(field, self._typing), height=1)
        self.app: Application[None] = Application(
            layout=Layout(FloatContainer(self.screen, [self._field]), self.screen),
            key_bindings=self._bindings(),
            style=THEME,
            include_default_pygments_style=False,
            full_screen=True,
            mouse_support=True,
            # Elsewhere a signal reports a resize, and an idle client need not wake up.
            terminal_size_polling_interval=0.5 if sys.platform == "win32" else None,
            input=input,
            output=output,
        )
        self.app.ttimeoutlen = self.app.timeoutlen = 0.03

    def quit(self) -> None:
        self._done.set()

    async def run(self) -> None:
        """Until the player quits. However it ends, the terminal is put back."""
        try:
            await first_of(
                self.app.run_async(set_exception_handler=False, handle_sigint=False),
                self.ui.evening.run(self.ui),
                self._done.wait(),
            )
        finally:
            if self._alerted:
                self.app.output.clear_title()
                self.app.output.flush()

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()

        def press(key: str, _: KeyPressEvent) -> None:
            self._press(key)

        for key in _NAMED_KEYS:
            while_typing = key.startswith("page")
            keys.add(key, filter=while_typing or ~self._typing)(partial(press, key))
        keys.add("enter")(partial(press, "enter"))
        keys.add("c-j")(partial(press, "enter"))
        # Alt and a key arrive as Esc and that key, which must not leave the chat and make a move.
        keys.add("escape", eager=~self._typing)(partial(press, "escape"))
        keys.add("escape", "<any>", filter=self._typing)(lambda _: None)
        keys.add("c-c")(partial(press, "interrupt"))
        keys.add("c-d", filter=~self._typing)(partial(press, "interrupt"))

        @keys.add("<any>", filter=~self._typing)
        def _(event: KeyPressEvent) -> None:
            # On a Russian layout, the key that gives `?` on a Latin one gives a comma.
            self._press(on_latin_layout(event.data).replace(",", "?"))

        @keys.add("<bracketed-paste>")
        def _(event: KeyPressEvent) -> None:
            if self._prompt:
                self._line.insert_text(clean(event.data))

        return keys

    def _press(self, key: str) -> None:
        ui, canvas = self.ui, self.screen.canvas
        blind = canvas is not None and not fits(canvas.area)
        if key == "interrupt":
            (ui.quit if blind else ui.interrupt)()
        elif blind:
            return
        elif ui.prompt is None or key.startswith(("page", "wheel")):
            ui.press(key)
        elif key == "escape":
            ui.dismiss_prompt()
        elif key == "enter" and ui.submit(self._line.text):
            self._line.reset()
        self._changed()

    def _changed(self) -> None:
        # At once, not at the next redraw: the very next key must already go to the right place.
        if self.ui.prompt is not self._prompt:
            self._prompt = self.ui.prompt
            self._line.reset(Document(self._prompt.typed if self._prompt else ""))
            self.app.layout.focus(self._line if self._prompt else self.screen)
        self.app.invalidate()

    def _draw(self, width: int, height: int) -> Canvas:
        evening = self.ui.evening
        canvas = Canvas(width, height, Texts(evening.language), ascii_only=evening.options.ascii)
        # Asked first, since the moment may pass while the screen is being drawn.
        due = self.ui.seconds_to_redraw()
        draw_screen(canvas, self.ui)
        field = canvas.field
        self._field.left, self._field.top, self._field.width, _ = field or (0, 0, 0, 0)
        self._alert(canvas)
        if self._tick:
            self._tick.cancel()
        if due is not None and fits(canvas.area):
            self._tick = asyncio.get_running_loop().call_later(due, self.app.invalidate)
        return canvas

    def _alert(self, canvas: Canvas) -> None:
        wanted = self.ui.session.awaited and self.ui.settings.now.alerts
        if wanted and not self._alerted:
            self.app.output.set_title(f"{canvas.say(Phrase('status.your_turn'))} Loba")
            self.app.output.bell()
        elif self._alerted and not wanted:
            self.app.output.set_title("Loba")
        self._alerted = wanted
