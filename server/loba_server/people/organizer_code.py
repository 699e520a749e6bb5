"""The private code that makes somebody the organizer."""

import logging
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from loba_server.config import CODE_FILE

log = logging.getLogger(__name__)

_SIGNS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another


def stored_code(folder: Path) -> str:
    """The one in the data folder, or else a new one, which is put there."""
    path = folder / CODE_FILE
    with suppress(OSError, UnicodeError):
        if re.fullmatch(r"(\w-?){8,64}", code := path.read_text("ascii").strip()):
            return code
    code = "-".join("".join(secrets.choice(_SIGNS) for _ in range(4)) for _ in range(3))
    try:
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            print(code, file=file, flush=True)
            os.fsync(file.fileno())
    except OSError as error:
        log.warning("Cannot write %s (%s): this code lasts for one run.", path, error.strerror)
    return code


def as_typed(code: str) -> str:
    """Capitals, dashes and spaces make no difference."""
    return re.sub(r"[\s-]", "", code).lower()
