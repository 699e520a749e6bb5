"""The server's database without its threads, which would race the mock clock, and with faults."""

import sqlite3

import trio


class FakeDisk:
    def __init__(self, db):
        self.full = False
        self.commit_seconds = 0
        self.commits = 0
        self._commit = db._commit
        db._in_thread = self._inline
        # No power is cut here, and tests must be quick.
        db._writer.executescript("PRAGMA synchronous = OFF; PRAGMA busy_timeout = 0")

    async def _inline(self, job, *arguments):
        await trio.lowlevel.checkpoint()
        if job != self._commit:
            return job(*arguments)
        await trio.sleep(self.commit_seconds)
        if self.full:
            return sqlite3.OperationalError("database or disk is full")
        trouble = job(*arguments)
        self.commits += trouble is None
        return trouble
