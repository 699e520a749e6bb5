"""Open the host's page in this machine's browser."""

import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from loba_server.config import CODE_FILE, HostError

# Where the running server's page is. A second double-click reads it.
NOTE = "server.address"
_PATIENCE_SECONDS = 20


def host_link(address: str, code: str) -> str:
    return f"http://{address}/host#organizer={code}"


def open_in_browser(link: str) -> threading.Thread:
    """Some browsers do not return until they are closed."""
    (opening := threading.Thread(target=webbrowser.open, args=(link,), daemon=True)).start()
    return opening


def open_the_running_one(folder: Path) -> None:
    """It may be just starting."""
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < give_up_at:
        with suppress(OSError, UnicodeError):
            link = host_link(
                *((folder / name).read_text("ascii").strip() for name in (NOTE, CODE_FILE))
            )
            print(f"Loba is running already. The host's page is {link}", flush=True)
            open_in_browser(link).join(_PATIENCE_SECONDS)
            return
        time.sleep(0.2)
    raise HostError(f"A Loba server with no host's page is using {folder}. Stop that one first.")
