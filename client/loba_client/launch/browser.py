"""Play the solo game in the browser."""

import re
import socket
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from loba_client.files import write_privately
from loba_client.model.lobby.solo import SoloWishes
from loba_client.model.session.context import Context
from loba_client.net.reconnect import Reconnector
from loba_client.tasks import in_thread
from loba_client.texts import Phrase, Texts


def usual_port(note: Path) -> int:
    """The one in the note if it is free, as a browser keeps a page's settings for one port only."""
    try:
        probe = socket.create_server(("127.0.0.1", int(note.read_bytes()) % 65536))
    except (OSError, ValueError):
        probe = socket.create_server(("127.0.0.1", 0))
    with probe:
        port: int = probe.getsockname()[1]
    with suppress(OSError):
        write_privately(note, b"%d\n" % port)
    return port


def usual_password(note: Path, new: str) -> str:
    """So that a page which was left open gets in again."""
    with suppress(OSError):
        if kept := re.fullmatch(rb"[0-9a-f]{32}", note.read_bytes()):
            return kept[0].decode()
    with suppress(OSError):
        write_privately(note, new.encode())
    return new


async def hand_over_to_browser(
    context: Context, entered: Reconnector, port: int, wishes: SoloWishes
) -> None:
    """The page becomes the player that we came in as, so both share one saved game."""
    entered.hang_up()
    welcome, language = context.session.welcome, context.settings.language
    assert welcome
    given = {"name": welcome.name, "token": welcome.token, "password": entered.login.password}
    wished = {key: value for key, value in wishes._asdict().items() if value is not None}
    # After the `#`, which the browser keeps to itself, and the page wipes at once.
    link = f"http://127.0.0.1:{port}/#" + urlencode(given | wished | {"lang": language, "solo": 1})
    say = Texts(language, "plain")
    print(
        say(Phrase("link.browser")), link, say(Phrase("link.browser_keep")), sep="\n\n", flush=True
    )
    await in_thread(partial(webbrowser.open, link))
