"""Keep a client's messages back until what they tell of would outlive a power cut."""

from typing import Protocol

import trio

from loba_server.storage.disk import Disk


class Channel(Protocol):
    """As much of a connection as the lobby and the tables need."""

    peer_ip: str
    local_address: tuple[str, int]

    def send(self, data: bytes) -> None: ...

    def hang_up(self) -> None: ...


class Outbox:
    """A channel itself. Messages keep their order, and whoever sends one never waits."""

    def __init__(self, link: Channel, disk: Disk) -> None:
        self.link = link
        self.peer_ip, self.local_address = link.peer_ip, link.local_address
        self.held: list[tuple[int, bytes]] = []  # each with the entry that it waits for
        self._disk = disk
        self._emptied = trio.lowlevel.ParkingLot()

    def send(self, data: bytes, *, at_once: bool = False) -> None:
        """`at_once` is for what tells of no promise: another table's wait is then not ours."""
        disk = self._disk
        needed = 0 if at_once else disk.promised
        if not self.held:
            if needed <= disk.synced:
                self.link.send(data)
                return
            disk.after_sync(self._release)
        self.held.append((needed, data))

    def hang_up(self) -> None:
        if self.held:
            self.link.send(self.held[-1][1])  # which says why
        self.held.clear()
        self._emptied.unpark_all()
        self.link.hang_up()

    async def wait_until_empty(self) -> None:
        while self.held:
            await self._emptied.park()

    def _release(self) -> None:
        while self.held and self.held[0][0] <= self._disk.synced:
            self.link.send(self.held.pop(0)[1])
        if self.held:
            self._disk.after_sync(self._release)
        else:
            self._emptied.unpark_all()
