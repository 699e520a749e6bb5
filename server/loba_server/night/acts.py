"""The record of what the organizer has done: in the server's log, and in the database."""

import logging
import time
from collections import deque
from contextlib import suppress

from msgspec.structs import astuple

from loba_common.refusal import Refusal
from loba_protocol.organizer import LoggedAct
from loba_server import limits
from loba_server.storage.disk import Disk
from loba_server.tables.user import User

log = logging.getLogger(__name__)


class Acts:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        query = "SELECT at, who, act, subject, detail FROM acts ORDER BY rowid DESC LIMIT ?"
        rows = disk.db.execute(query, (limits.ACTS_SHOWN,))
        self.latest = deque((LoggedAct(*row) for row in rows), limits.ACTS_SHOWN)  # newest first

    def add(self, user: User, act: str, subject: str = "", detail: str = "") -> None:
        log.info("Organizer %s: %s", user.name, " ".join(filter(None, (act, subject, detail))))
        self.latest.appendleft(LoggedAct(int(time.time()), user.name, act, subject, detail))
        with suppress(Refusal):  # it has been done, and the log has it
            insert = "INSERT INTO acts VALUES (?, ?, ?, ?, ?)"
            self._disk.write((insert, astuple(self.latest[0])), for_readers=False)
