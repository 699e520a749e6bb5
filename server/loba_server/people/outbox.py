"""Keep a client's messages back until all that they could tell of is committed."""

from typing import Protocol

from loba_server.storage.database import Database


class Channel(Protocol):
    """As much of a connection as the rest of the server needs."""

    peer_ip: str

    def send(self, data: bytes) -> None: ...

    def hang_up(self) -> None: ...


class Outbox:
    """Messages keep their order, and whoever sends one never waits."""

    __slots__ = ("_db", "closed", "link")

    def __init__(self, link: Channel, db: Database) -> None:
        self.link = link
        self.closed = False
        self._db = db

    def send(self, data: bytes, *, urgent: bool = False) -> None:
        """What is `urgent` tells of no change, and so goes ahead while the disk is stalled."""
        if urgent and self._db.stalled:
            self.link.send(data)
        else:
            self._db.after_commit(self.link.send, data)

    def hang_up(self) -> None:
        """After what has been sent. No more requests are answered meanwhile."""
        self.closed = True
        self._db.after_commit(self.link.hang_up)
