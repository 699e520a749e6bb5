"""What the organizer has done: in the server's log, and in the database."""

import logging
import time
from collections import deque

from msgspec.structs import astuple

from loba_protocol.organizer import LoggedAct
from loba_server import limits
from loba_server.people.user import User
from loba_server.storage.database import Database

log = logging.getLogger(__name__)


class OrganizerLog:
    """Names stand in it as they were at the time."""

    def __init__(self, db: Database) -> None:
        self._db = db
        query = "SELECT at, who, act, subject, detail FROM acts ORDER BY rowid DESC LIMIT ?"
        rows = db.at_rest.execute(query, (limits.ACTS_SHOWN,))
        self.latest = deque((LoggedAct(*row) for row in rows), limits.ACTS_SHOWN)  # newest first

    def add(self, user: User, act: str, subject: str = "", detail: str = "") -> None:
        log.info("Organizer %s: %s", user.name, " ".join(filter(None, (act, subject, detail))))
        self.latest.appendleft(LoggedAct(int(time.time()), user.name, act, subject, detail))
        self._db.write("INSERT INTO acts VALUES (?, ?, ?, ?, ?)", *astuple(self.latest[0]))
