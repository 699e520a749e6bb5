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

from loba_client.model.client import Client
from loba_client.model.dialogs import Question
from loba_client.tasks import first_of
from loba_client.texts import Phrase, Texts
from loba_client.texts.charset import on_latin_layout
from loba_client.tui.keyboard import Keyboard
from loba_client.tui.screens.canvas import Canvas
from loba_client.tui.screens.screen import draw_screen, fits
from loba_client.tui.screens.theme import THEME
from loba_client.tui.screens.window import CanvasWindow
from loba_protocol.text import clean

_NAMED_KEYS = ("tab", "s-tab", "left", "right", "up", "down", "home", "end", "pageup", "pagedown")


class Terminal:
    def __init__(
        self,
        client: Client,
        input: Input | None = None,
        output: Output | None = None,
        *,
        ascii_only: bool = False,
    ) -> None:
        self.client = client
        self.keyboard = Keyboard(client, self._changed)
        client.quit = self.quit
        self._ascii_only = ascii_only
        self.screen = CanvasWindow(self._draw, self._press)
        self._done = asyncio.Event()
        self._prompt: Question | None = None
        self._alerted = False
        self._redraw_in: float | None = None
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
        self.app.after_render += self._drawn

    def quit(self) -> None:
        self._done.set()

    async def run(self) -> None:
        """Until the player quits. However it ends, the terminal is put back."""
        try:
            await first_of(
                self.app.run_async(set_exception_handler=False, handle_sigint=False),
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
        client, keyboard, canvas = self.client, self.keyboard, self.screen.canvas
        blind = canvas is not None and not fits(canvas.area)
        if key == "interrupt":
            (self.quit if blind else keyboard.interrupt)()
        elif blind:
            return
        elif client.question is None or key.startswith(("page", "wheel")):
            keyboard.press(key)
        elif key == "escape" and client.question.required:
            self.quit()
        elif key == "escape":
            client.question = client.notice = None
        elif key == "enter" and client.run(partial(client.answer, self._line.text)):
            self._line.reset()
        self._changed()

    def _changed(self) -> None:
        # At once, not at the next redraw: the very next key must already go to the right place.
        if self.client.question is not self._prompt:
            self._prompt = self.client.question
            self._line.reset(Document(self._prompt.typed if self._prompt else ""))
            self.app.layout.focus(self._line if self._prompt else self.screen)
        self.app.invalidate()

    def _draw(self, width: int, height: int) -> Canvas:
        texts = Texts(self.client.settings.language, "tui")
        canvas = Canvas(width, height, texts, ascii_only=self._ascii_only)
        # Asked first, since the moment may pass while the screen is being drawn.
        self._redraw_in = self.keyboard.seconds_to_redraw()
        draw_screen(canvas, self.keyboard)
        self._field.left, self._field.top, self._field.width, _ = canvas.field or (0, 0, 0, 0)
        return canvas

    def _drawn(self, _: object) -> None:
        if self._tick:
            self._tick.cancel()
        canvas = self.screen.canvas
        if canvas and fits(canvas.area):
            self.keyboard.shown(canvas.hidden_lines)
            if self._redraw_in is not None:
                self._tick = asyncio.get_running_loop().call_later(self._redraw_in, self._changed)
        wanted = self.client.session.awaited and self.client.settings.now.alerts
        if canvas and wanted and not self._alerted:
            self.app.output.set_title(f"{canvas.say(Phrase('status.your_turn'))} Loba")
            self.app.output.bell()
        elif self._alerted and not wanted:
            self.app.output.set_title("Loba")
            self.app.output.flush()
        self._alerted = wanted
