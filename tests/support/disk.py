"""The server's disk without its threads, which would race the mock clock, and with faults."""

import errno
import os

import trio

from loba_server.storage import journal
from loba_server.storage.disk import Disk


class InlineDisk(Disk):
    def __init__(self, db, folder):
        db.execute("PRAGMA synchronous = OFF")  # no power is cut here, and tests must be quick
        super().__init__(db, folder, self._inline)
        self.full = False
        self.sync_seconds = 0
        self.sync_error = None
        self.syncs = []  # when each began
        append = self._journal.append

        def append_if_there_is_room(statements):
            if self.full:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            append(statements)

        self._journal.append = append_if_there_is_room

    async def _inline(self, job, *arguments):
        await trio.lowlevel.checkpoint()
        if job is not journal.sync:
            return job(*arguments)
        self.syncs.append(trio.current_time())
        await trio.sleep(self.sync_seconds)
        if self.sync_error:
            raise self.sync_error
        return None
