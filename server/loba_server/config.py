"""What the host chose when starting the server."""

import secrets
from pathlib import Path

from msgspec import Struct, field

from loba_common.rules import PRESETS, Rules
from loba_protocol import DEFAULT_PORT
from loba_protocol.hosting import RestoreOutcome

DEFAULT_BOT_DELAY = 0.9
DEFAULT_GRACE = 60.0
# Beside the database.
KEY_FILE, CODE_FILE, CLUB_FILE = "server.pem", "organizer.code", "club.json"


class Presets(Struct, frozen=True):
    by_name: dict[str, Rules] = field(default_factory=lambda: dict(PRESETS))
    default: str = "basic"


class Config(Struct, kw_only=True):
    """Only the name and the password change while the server runs."""

    data: Path
    host: str | None = None
    port: int = DEFAULT_PORT
    name: str = "Loba"
    bot_delay: float = DEFAULT_BOT_DELAY
    grace: float = DEFAULT_GRACE
    password: str | None = None
    presets: Presets = field(default_factory=Presets)
    discovery: bool = True
    child: bool = False
    web: bool = True
    web_names: tuple[str, ...] = ()
    public_url: str = ""
    proxies: tuple[str, ...] = ()
    host_page: bool = False  # is opened in the browser
    fixed: tuple[str, ...] = ()  # of the name and the password, those that were given at the start
    earlier_codes: tuple[str, ...] = ()  # from before a restore, for the host's page that did it
    outcome: RestoreOutcome = ""
    organizer_code: str = ""  # with none, nobody can be the organizer
    key: str = ""  # the fingerprint of its certificate
    gateway_key: str = field(default_factory=lambda: secrets.token_hex(24))


class HostError(Exception):
    """Something that the host must put right. Its text is one line that says what."""
