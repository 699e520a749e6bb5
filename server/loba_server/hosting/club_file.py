"""The name and the password that were chosen on the host's page. A flag goes before either."""

import socket
from pathlib import Path

import msgspec
from msgspec import Struct

from loba_protocol.hosting import CLUB_NAME_CHARS
from loba_protocol.text import clean
from loba_server.config import CLUB_FILE, Config, HostError
from loba_server.storage.files import write_whole


class ClubFile(Struct, frozen=True):
    name: str = ""
    password: str = ""


def read_club(folder: Path) -> ClubFile:
    """One that cannot be read must not leave the door open."""
    path = folder / CLUB_FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=ClubFile)
    except FileNotFoundError:
        return ClubFile()
    except (OSError, ValueError, msgspec.DecodeError):
        raise HostError(
            f"{path} cannot be read. Delete it, and give the club its name and password again."
        ) from None


def write_club(folder: Path, club: ClubFile) -> None:
    write_whole(folder / CLUB_FILE, msgspec.json.encode(club))


def take_up(config: Config, club: ClubFile) -> None:
    if "name" not in config.fixed:
        config.name = clean(club.name or socket.gethostname())[:CLUB_NAME_CHARS]
    if "password" not in config.fixed:
        config.password = club.password or None
