"""The real full-screen client in this process: bytes in, and a pyte screen out."""

import asyncio
from contextlib import ExitStack

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from loba_client.launch.launcher import Launcher
from loba_client.launch.options import parse_options
from loba_client.tasks import first_of
from loba_client.tui.slips import UNSEEN_SECONDS
from loba_client.tui.terminal import Terminal
from tests.support.display import Display, skip

_F12 = "\x1b[24~"


class Window(Display):
    encoding = "utf-8"

    def __init__(self, *flags, columns=80, rows=24):
        super().__init__(columns, rows)
        self.options = parse_options(list(flags))
        self.launcher = Launcher(self.options)
        self.client = self.launcher.client
        self.session = self.client.session
        self.cut_off = []  # on any screen so far
        self._marks = 0

    async def __aenter__(self):
        self._closing = ExitStack()
        self._input = self._closing.enter_context(create_pipe_input())
        output = Vt100_Output(self, self._size, term="xterm-256color", enable_cpr=False)
        self.terminal = Terminal(self.client, self._input, output, ascii_only=self.options.ascii)
        self.keyboard, app = self.terminal.keyboard, self.terminal.app
        self.keyboard.clock = asyncio.get_running_loop().time
        app.key_bindings.add("f12")(self._mark)
        app.after_render += self._drawn
        app.max_render_postpone_time = None
        with create_app_session(self._input, output):  # or two windows would share one
            self.running = asyncio.create_task(first_of(self.terminal.run(), self.launch()))
        self.running.add_done_callback(lambda _: self._changed.set())
        await self.until(lambda: app.render_counter)
        return self

    async def __aexit__(self, *_):
        self.terminal.quit()
        with self._closing:
            await self.running

    async def launch(self):
        await self.launcher.run()

    def flush(self):
        pass

    def isatty(self):
        return True

    async def until(self, wanted):
        if callable(wanted):
            return await super().until(lambda: self._crashed() or wanted())
        return await super().until(wanted)

    async def type(self, text):
        """Returns once the keys have been dealt with, and the screen drawn."""
        marks = self._marks
        self._input.send_text(text + _F12)
        await self.until(lambda: self._marks > marks or self.running.done())
        await self.redrawn()

    async def type_alone(self, text):
        """With no key after it, which is what tells Esc from the start of a sequence."""
        self._input.send_text(text)

    async def redrawn(self):
        app = self.terminal.app
        drawn = app.render_counter
        app.invalidate()
        await self.until(lambda: app.render_counter > drawn or self.running.done())

    async def answered(self):
        await self.until(lambda: not self.session.outbox.busy)
        await self.redrawn()

    async def look_at_the_scores(self):
        await self.redrawn()
        skip(UNSEEN_SECONDS)
        await self.redrawn()

    async def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._text = None
        await self.redrawn()

    @property
    def raised(self):
        """The cards that are drawn as chosen, in a window of 24 rows."""
        return self.lines[16].replace("│", " ").replace("╭───╮", " ").split()

    def _size(self):
        return Size(self.screen.lines, self.screen.columns)

    def _drawn(self, _):
        self.cut_off += self.terminal.screen.canvas.cut_off
        self._changed.set()

    def _mark(self, _):
        self._marks += 1
        self._changed.set()

    def _crashed(self):
        if self.running.done():
            self.running.result()
