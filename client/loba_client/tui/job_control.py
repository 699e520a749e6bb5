"""Hand the terminal back when the client is stopped, and take it again after `fg`."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from prompt_toolkit.application import Application


@contextmanager
def job_control(app: Application[None]) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return

    def stop() -> None:
        app.renderer.reset()  # or the shell would be sent every click
        with app.input.cooked_mode():
            os.kill(os.getpid(), signal.SIGSTOP)

    def resume() -> None:
        # The shell has set its own modes. Leaving is left to the application's own `raw_mode`.
        app.input.raw_mode().__enter__()
        app.renderer.reset()
        app.invalidate()

    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGTSTP, stop)
    loop.add_signal_handler(signal.SIGCONT, resume)
    try:
        yield
    finally:
        loop.remove_signal_handler(signal.SIGTSTP)
        loop.remove_signal_handler(signal.SIGCONT)
