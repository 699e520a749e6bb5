"""What the server prints once it is running: how friends join, and the organizer's code."""

import logging
import os
import sys
from io import StringIO

from loba_server.config import Config

log = logging.getLogger(__name__)

_BLOCKS = "▄▀█"
_WHITE_ON_BLACK = "\x1b[38;5;231;48;5;16m"  # a light theme would invert the code, or tint it


def greet(config: Config, addresses: tuple[str, ...], host_link: str = "") -> None:
    pages = [
        *filter(None, [config.public_url]),
        *(f"http://{each}" for each in addresses if config.web),
    ]
    ways = [*pages, *(f"loba-client {address}" for address in addresses)]
    lines = [
        f"Loba is running. Friends join with{' a browser or a terminal' if pages else ''}:\n",
        *(f"    {way}" for way in ways),
        f"\nKeep this to yourself: the organizer's code is {config.organizer_code}",
        *(f"    {page}/#organizer={config.organizer_code}" for page in pages[:1]),
        *[f"The host's page, on this machine: {host_link}"] * bool(host_link),
    ]
    if pages and sys.stdout.isatty() and _can_print(_BLOCKS):
        if sys.platform == "win32":
            os.system("")  # leaves an old console able to show colours
        lines += [f"\n{qr_code(pages[0])}  {pages[0]}"]
    locked = " Friends will be asked for the password." if config.password else ""
    print(*lines, f"Ctrl-C stops it.{locked}", sep="\n", flush=True)


def tell_of_move(config: Config, addresses: tuple[str, ...]) -> None:
    """Through the log, as a paused terminal must not stop a game."""
    ways = [f"http://{address}" for address in addresses if config.web]
    code = [qr_code(ways[0])] if ways and sys.stderr.isatty() and _can_print(_BLOCKS) else []
    ways += [f"loba-client {address}" for address in addresses]
    lines = (*(f"    {way}" for way in ways), *code)
    log.info("This machine's address has changed. Friends now join with:\n%s", "\n".join(lines))


def qr_code(url: str) -> str:
    import segno

    segno.make_qr(url).terminal(out := StringIO(), border=2, compact=True)
    return "\n".join(f"    {_WHITE_ON_BLACK}{line}\x1b[0m" for line in out.getvalue().splitlines())


def _can_print(text: str) -> bool:
    return b"?" not in text.encode(sys.stdout.encoding, "replace")
