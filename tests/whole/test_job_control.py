import asyncio
import os
import signal

import pytest

from tests.support.display import in_asyncio
from tests.support.home import home  # noqa: F401
from tests.support.pty_client import PtyClient, termios


@pytest.mark.parametrize("stop", ["SIGTSTP", "SIGSTOP"])
@in_asyncio
async def test_after_fg_keys_need_no_enter_and_the_screen_is_back(stop):
    async with PtyClient("--tutorial") as client:
        await client.until("Press s")
        client.process.send_signal(getattr(signal, stop))
        await asyncio.to_thread(os.waitpid, client.process.pid, os.WUNTRACED)
        if stop == "SIGTSTP":
            await client.until(lambda: client.raw.rfind("?1000l") > client.raw.rfind("?1000h"))
        termios.tcsetattr(client._theirs, termios.TCSANOW, client._modes)  # as a shell does
        client.write("\x1b[2J")
        client.process.send_signal(signal.SIGCONT)
        await client.until("Press s")
        await client.press("s")
        await client.until("PIERNA")
