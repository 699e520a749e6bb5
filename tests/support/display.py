"""A terminal as a player sees it, and the event loop that client tests run on."""

import asyncio
import functools
import re

import pyte

PATIENCE_SECONDS = 60
KEYS = {
    "enter": "\r",
    "tab": "\t",
    "esc": "\x1b[27u",  # spelt out, as a bare one with a key right behind it is Alt and that key
    "space": " ",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "ctrl-c": "\x03",
}


class _JumpingLoop(asyncio.SelectorEventLoop):
    """asyncio has no mock clock. This one can skip ahead."""

    skipped = 0.0

    def time(self):
        return super().time() + self.skipped


def skip(seconds):
    asyncio.get_running_loop().skipped += seconds


def in_asyncio(test):
    """The client runs on asyncio, while a bare `async def` test would run on trio."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        with asyncio.Runner(loop_factory=_JumpingLoop) as runner:
            return runner.run(test(*args, **kwargs))

    return run


class Display:
    def __init__(self, columns=80, rows=24):
        self.screen = pyte.Screen(columns, rows)
        self.raw = ""
        self._stream = pyte.Stream(self.screen)
        self._changed = asyncio.Event()
        self._text = None

    async def type(self, text):
        raise NotImplementedError

    def write(self, output):
        self.raw += output
        self._stream.feed(output)
        self._text = None
        self._changed.set()

    @property
    def lines(self):
        return self.text.split("\n")

    @property
    def text(self):
        if self._text is None:
            rows, columns = range(self.screen.lines), range(self.screen.columns)
            cells = self.screen.buffer
            self._text = "\n".join("".join(cells[y][x].data for x in columns) for y in rows)
        return self._text

    @property
    def status(self):
        return " ".join(" ".join(self.lines[-4:-2]).split())

    @property
    def key_bar(self):
        return " ".join(self.lines[-2:])

    async def until(self, wanted):
        """Waits for a pattern on the screen, or for a function to give something true."""
        condition = wanted if callable(wanted) else lambda: re.search(wanted, self.text)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not (found := condition()):
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(f"{wanted!r} never came:\n{self.text}") from None
        return found

    async def press(self, keys):
        """Keys by name or character, parted by spaces."""
        await self.type("".join(KEYS.get(key, key) for key in keys.split()))

    async def click(self, pattern, rows=slice(None)):
        """Clicks the start of the last match on the screen, once there is one."""

        def find():
            for y in reversed(range(self.screen.lines)[rows]):
                if found := re.search(pattern, self.lines[y]):
                    cells = self.screen.buffer[y]
                    columns = [x for x in range(self.screen.columns) for _ in cells[x].data]
                    return columns[found.start()] + 1, y + 1
            return None

        x, y = await self.until(find)
        await self.type(f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m")
