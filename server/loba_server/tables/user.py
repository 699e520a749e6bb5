"""Somebody who is connected, and has said who they are."""

from collections.abc import Iterable

from loba_protocol.framing import encode
from loba_protocol.text import likeness
from loba_server.tables.outbox import Outbox


class User:
    def __init__(self, channel: Outbox, features: frozenset[str]) -> None:
        self.channel = channel
        self.features = features  # what their client understands beyond the first release
        self.player = self.name = self.likeness = ""
        self.sent_away = False  # from a table, by something other than their own `leave`

    def become(self, player: str, name: str) -> None:
        """`player` is the hash of the token."""
        self.player, self.name, self.likeness = player, name, likeness(name)

    def send(self, message: object, *, at_once: bool = False) -> None:
        self.channel.send(encode(message), at_once=at_once)


def broadcast(users: Iterable[User], message: object, *, at_once: bool = False) -> None:
    frame = encode(message)
    for user in users:
        user.channel.send(frame, at_once=at_once)
