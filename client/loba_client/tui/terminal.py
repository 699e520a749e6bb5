"""The full-screen client on prompt-toolkit: keys and clicks in, the canvas out."""

import asyncio
import sys
from functools import partial

from prompt_toolkit.application import Application, get_app_session
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.key_binding.bindings.named_commands import get_by_name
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
from loba_client.model.club.replay import Replay
from loba_client.model.dialogs import Question
from loba_client.tasks import first_of
from loba_client.texts import Phrase, Texts
from loba_client.texts.charset import on_latin_layout
from loba_client.tui.job_control import job_control
from loba_client.tui.keyboard import Keyboard
from loba_client.tui.screens.canvas import Canvas
from loba_client.tui.screens.screen import draw_screen, fits
from loba_client.tui.screens.theme import THEME
from loba_client.tui.screens.window import CanvasWindow
from loba_client.tui.whole_keys import NOT_AN_ESCAPE, WITH_ALT, WholeKeys, joined_surrogates
from loba_protocol.text import clean

_NAMED_KEYS = ("tab", "s-tab", "left", "right", "up", "down", "home", "end", "pageup", "pagedown")
_EDITS_WITH_ALT = {
    "\x7f": "backward-kill-word",
    "b": "backward-word",
    "f": "forward-word",
    "d": "kill-word",
}
# How long Esc waits to see whether it begins another key. Where it quits, it had better be sure.
_ESC_SECONDS, _ESC_TO_QUIT_SECONDS = 0.03, 0.5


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
        self._replay_tick: asyncio.TimerHandle | None = None
        self._before_escape: tuple[Question, Document] | None = None

        self._line = Buffer(multiline=False, on_text_changed=self._keep_the_line_showable)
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
            input=WholeKeys(input or get_app_session().input),
            output=output,
        )
        self.app.ttimeoutlen = self.app.timeoutlen = _ESC_SECONDS
        self.app.after_render += self._drawn

    def quit(self) -> None:
        self._done.set()

    async def run(self) -> None:
        """Until the player quits. However it ends, the terminal is put back."""
        try:
            with job_control(self.app):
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
        keys.add("backspace", filter=~self._typing)(partial(press, "backspace"))
        keys.add("enter")(partial(press, "enter"))
        keys.add("c-j")(partial(press, "enter"))
        keys.add("escape", eager=True)(partial(press, "escape"))
        keys.add(NOT_AN_ESCAPE)(self._take_back_escape)
        keys.add("c-c")(partial(press, "interrupt"))
        keys.add("c-d", filter=~self._typing)(partial(press, "interrupt"))

        @keys.add("<any>", filter=~self._typing)
        def _(event: KeyPressEvent) -> None:
            # On a Russian layout, the key that gives `?` on a Latin one gives a comma.
            self._press(on_latin_layout(event.data).replace(",", "?"))

        @keys.add(WITH_ALT)
        def _(event: KeyPressEvent) -> None:
            if self._prompt and event.data in _EDITS_WITH_ALT:
                get_by_name(_EDITS_WITH_ALT[event.data]).call(event)

        @keys.add("<bracketed-paste>")
        def _(event: KeyPressEvent) -> None:
            if self._prompt:
                self._line.insert_text(clean(joined_surrogates(event.data)))

        return keys

    def _keep_the_line_showable(self, line: Buffer) -> None:
        """Terminals disagree on the width of flags and joined emoji; the server drops them too."""
        if not (self._prompt and self._prompt.secret) and (text := clean(line.text)) != line.text:
            line.document = Document(text, len(clean(line.document.text_before_cursor)))

    def _take_back_escape(self, _: KeyPressEvent) -> None:
        """Or an arrow on a slow link would close the chat, and the rest be played as moves."""
        if self._before_escape is None:
            self.keyboard.take_back_escape()
        elif self.client.question is None:
            self.client.question, typed = self._before_escape
            self._changed()
            self._line.document = typed
        self._changed()

    def _press(self, key: str) -> None:
        client, keyboard, canvas = self.client, self.keyboard, self.screen.canvas
        self._before_escape = None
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
            self._before_escape = client.question, self._line.document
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
            quits = self._prompt and self._prompt.required
            self.app.ttimeoutlen = _ESC_TO_QUIT_SECONDS if quits else _ESC_SECONDS
        self._keep_the_replay_running()
        self.app.invalidate()

    def _keep_the_replay_running(self) -> None:
        def run_on() -> None:
            self._replay_tick = None
            if isinstance(replay := self.client.dialog, Replay):
                replay.run_on()
                self._changed()

        dialog = self.client.dialog
        seconds = dialog.seconds_to_next_step if isinstance(dialog, Replay) else None
        if seconds and not self._replay_tick:
            self._replay_tick = asyncio.get_running_loop().call_later(seconds, run_on)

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
            self.keyboard.shown(canvas.hidden_lines, canvas.log_step)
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
