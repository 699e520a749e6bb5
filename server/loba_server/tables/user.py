"""Somebody who is connected, and has said who they are."""

from collections.abc import Iterable
from ipaddress import ip_address

from loba_protocol.framing import encode
from loba_protocol.text import likeness
from loba_protocol.tokens import token_hash
from loba_server.tables.outbox import Outbox


class User:
    def __init__(self, channel: Outbox, address: str) -> None:
        self.channel = channel
        self.address = address  # their own, also if they come through the web gateway
        self.local = ip_address(address).is_loopback  # on the server's own machine
        self.token = self.player = self.name = self.likeness = ""
        self.window: str | None = None
        self.organizer = False
        self.screen = False  # a nameless onlooker, in no list of people
        self.sent_away = False  # from a table, by something other than their own `leave`

    def become(self, token: str, name: str) -> None:
        self.token, self.player = token, token_hash(token)
        self.name, self.likeness = name, likeness(name) or self.player

    def send(self, message: object, *, at_once: bool = False) -> None:
        self.channel.send(encode(message), at_once=at_once)


def broadcast(users: Iterable[User], message: object, *, at_once: bool = False) -> None:
    frame = encode(message)
    for user in users:
        user.channel.send(frame, at_once=at_once)
