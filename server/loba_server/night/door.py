"""Who may come in, and who may talk: the lock, bans and mutes. They outlast a restart."""

import time
from typing import Literal, NamedTuple

from loba_common.refusal import Refusal
from loba_protocol.organizer import Penalized
from loba_protocol.text import likeness
from loba_server import limits
from loba_server.storage.disk import Disk
from loba_server.tables.user import User

Kind = Literal["lock", "ban", "mute"]


class _Bar(NamedTuple):
    kind: Kind
    name: str
    address: str
    since: int

    @property
    def fresh(self) -> bool:
        """By another night the address is somebody else's, and the lock has been forgotten."""
        return abs(time.time() - self.since) < limits.DOOR_SECONDS


class Door:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        bars = map(_Bar._make, disk.db.execute("SELECT kind, name, address, since FROM bars"))
        self._bars = {(bar.kind, likeness(bar.name)): bar for bar in bars}

    @property
    def locked(self) -> bool:
        return (lock := self._bars.get(("lock", ""))) is not None and lock.fresh

    @property
    def penalized(self) -> list[Penalized]:
        return [Penalized(bar.name, bar.kind) for bar in self._bars.values() if bar.kind != "lock"]

    def add(self, kind: Kind, name: str = "", address: str = "") -> None:
        old = self._bars.get((kind, likeness(name)))
        bar = _Bar(kind, old.name if old else name, address, int(time.time()))
        self._disk.write(("INSERT OR REPLACE INTO bars VALUES (?, ?, ?, ?)", bar))
        self._bars[kind, likeness(name)] = bar

    def lift(self, kind: Kind, name: str = "") -> bool:
        """Whether there was anything to lift."""
        if bar := self._bars.get((kind, likeness(name))):
            self._disk.write(("DELETE FROM bars WHERE kind = ? AND name = ?", (kind, bar.name)))
            del self._bars[kind, likeness(name)]
        return bar is not None

    def extend(self, name: str, to: str) -> None:
        """A ban or a mute of the one name holds for the other too."""
        for kind, barred in list(self._bars):
            if barred == likeness(name) and (kind, likeness(to)) not in self._bars:
                self.add(kind, to)

    def bans(self, name: str) -> bool:
        return ("ban", likeness(name)) in self._bars

    def check_entry(self, user: User, name: str, known: bool) -> None:
        """The lock and an address keep out only strangers: those with no token and no seat."""
        if user.organizer:
            return
        if self.bans(name):
            raise Refusal("banned")
        if not known and any(b.address == user.address and b.fresh for b in self._bars.values()):
            raise Refusal("address_banned")
        if not known and self.locked:
            raise Refusal("door_locked")

    def check_speech(self, user: User) -> None:
        if ("mute", user.likeness) in self._bars and not user.organizer:
            raise Refusal("muted")
