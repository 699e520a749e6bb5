"""The `loba-client` command."""

import asyncio
import io
import os
import signal
import sys
from contextlib import suppress

from loba_client.charset import in_ascii, lacks_utf8
from loba_client.evening import Evening
from loba_client.options import parse_options
from loba_client.texts import ProblemError, Texts, Words
from loba_client.wording import debt_phrases


def _has_a_screen() -> bool:
    dumb = os.environ.get("TERM", "").lower() in ("dumb", "unknown")
    return sys.stdin.isatty() and sys.stdout.isatty() and not dumb


async def _play(evening: Evening) -> None:
    task = asyncio.current_task()
    if sys.platform != "win32" and task:
        for stop in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    # Each is imported only if it is used, for a quick start.
    if evening.options.plain:
        from loba_client.plain.console import Console

        await Console(evening).run()
    else:
        from loba_client.terminal import Terminal

        await Terminal(evening).run()


def main() -> None:
    options = parse_options()
    options.ascii = options.ascii or lacks_utf8()
    options.plain = options.plain or not _has_a_screen()
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    evening = Evening(options)

    def say(words: Words) -> str:
        text = Texts(evening.language)(words)
        return in_ascii(text) if options.ascii else text

    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError, EOFError):
            asyncio.run(_play(evening))
        if not options.solo:
            for debt in debt_phrases(evening.session.standings):
                print(say(debt), flush=True)
    except ProblemError as problem:
        sys.exit(say(problem.words))
    except BrokenPipeError:  # whoever was reading our output has gone
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
