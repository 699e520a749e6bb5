"""Notices that a person must get: at once, or when they next connect, even after a restart."""

import msgspec

from loba_common.refusal import Detail
from loba_protocol.basics import Notice
from loba_server import limits
from loba_server.people.user import Online, User
from loba_server.storage.database import Database, to_json


class Mail:
    def __init__(self, db: Database, online: Online) -> None:
        self.waiting: dict[int, list[str]] = {}  # by person, as JSON, oldest first
        self._db, self._online = db, online
        for person, notice in db.at_rest.execute("SELECT * FROM untold ORDER BY rowid"):
            self.waiting.setdefault(person, []).append(notice)

    def tell(self, person: int, kind: str, **data: Detail) -> None:
        if user := self._online.people.get(person):
            user.send(Notice(kind, data))
        else:
            self._hold(person, to_json(Notice(kind, data)))

    def greet(self, user: User) -> None:
        if user in self._online:
            for notice in self._take(user.id):
                user.send(msgspec.json.decode(notice))

    def merge(self, old: int, into: int) -> None:
        self._hold(into, *self._take(old))

    def _hold(self, person: int, *notices: str) -> None:
        for notice in (*self._take(person), *notices)[-limits.UNTOLD_EACH :]:
            self.waiting.setdefault(person, []).append(notice)
            self._db.write("INSERT INTO untold VALUES (?, ?)", person, notice)

    def _take(self, person: int) -> list[str]:
        if person in self.waiting:
            self._db.write("DELETE FROM untold WHERE person = ?", person)
        return self.waiting.pop(person, [])
