"""Somebody who is connected, and has said who they are."""

from collections.abc import Iterable
from typing import Protocol

from loba_protocol.framing import encode
from loba_protocol.text import likeness


class Channel(Protocol):
    """As much of a connection as the lobby and the tables need."""

    peer_ip: str
    local_address: tuple[str, int]

    def send(self, data: bytes) -> None: ...

    def hang_up(self) -> None: ...


class User:
    def __init__(self, channel: Channel, features: frozenset[str]) -> None:
        self.channel = channel
        self.features = features  # what their client understands beyond the first release
        self.player = self.name = self.likeness = ""
        self.sent_away = False  # from a table, by something other than their own `leave`

    def become(self, player: str, name: str) -> None:
        """`player` is the hash of the token."""
        self.player, self.name, self.likeness = player, name, likeness(name)

    def send(self, message: object) -> None:
        self.channel.send(encode(message))


def broadcast(users: Iterable[User], message: object) -> None:
    frame = encode(message)
    for user in users:
        user.channel.send(frame)
