"""Run the front end that the options ask for, beside the link to a server."""

import asyncio
import gc
import io
import os
import signal
import sys
from contextlib import suppress

from loba_client.launch.launcher import Launcher
from loba_client.launch.options import Options, parse_options
from loba_client.model.club import debts
from loba_client.tasks import first_of
from loba_client.texts import ProblemError, Texts, Words
from loba_client.texts.charset import in_ascii, terminal_encoding


def _has_a_screen() -> bool:
    dumb = os.environ.get("TERM", "").lower() in ("dumb", "unknown")
    return sys.stdin.isatty() and sys.stdout.isatty() and not dumb


async def _play(launcher: Launcher, options: Options) -> None:
    asyncio.get_running_loop().call_later(1, gc.enable)  # which `cli.main` turned off
    task = asyncio.current_task()
    if sys.platform != "win32" and task:
        for stop in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    # Each is imported only if it is used, for a quick start.
    if options.web:
        await launcher.run()
        return
    if options.plain:
        from loba_client.plain.console import Console

        front = Console(launcher.client, ascii_only=options.ascii).run()
    else:
        from loba_client.tui.terminal import Terminal

        front = Terminal(launcher.client, ascii_only=options.ascii).run()
    await first_of(front, launcher.run())


def start() -> None:
    options = parse_options()
    options.ascii = options.ascii or terminal_encoding() != "utf-8"
    options.plain = options.plain or not _has_a_screen()
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    launcher = Launcher(options)
    client = launcher.client

    def say(words: Words) -> str:
        text = Texts(client.settings.language)(words)
        return in_ascii(text) if options.ascii else text

    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError, EOFError):
            asyncio.run(_play(launcher, options))
        if client.venue != "solo":
            standings = client.session.standings
            for debt in map(debts.phrase, (*standings.debts, *standings.earlier_debts)):
                print(say(debt), flush=True)
    except ProblemError as problem:
        sys.exit(say(problem.words))
    except BrokenPipeError:  # whoever was reading our output has gone
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
