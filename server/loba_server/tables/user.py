"""A connected player."""

from collections.abc import Iterable
from typing import Protocol

import trio

from loba_protocol.framing import encode
from loba_protocol.text import likeness
from loba_server import limits


class Channel(Protocol):
    """As much of a connection as the lobby and the tables need."""

    peer_ip: str
    local_address: tuple[str, int]

    def send(self, data: bytes) -> None: ...

    def hang_up(self) -> None: ...


class RateLimit:
    """A token bucket."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._window = burst / per_second
        self._each = 1 / per_second
        self._full_at = trio.current_time()

    def wait_for(self, cost: int) -> float:
        """Seconds until this much may be spent."""
        return max(0, self._full_at + cost * self._each - self._window - trio.current_time())

    def spend(self, cost: int) -> None:
        self._full_at = max(self._full_at, trio.current_time()) + cost * self._each


class User:
    def __init__(self, channel: Channel, player: str, name: str) -> None:
        self.channel = channel
        self.player = player  # the hash of the token
        self.name = name
        self.sent_away = False  # from a table, by something other than their own `leave`
        self.chats = RateLimit(limits.CHAT_BURST, limits.CHATS_A_SECOND)
        self.requests = RateLimit(limits.REQUEST_BURST, limits.REQUESTS_A_SECOND)

    @property
    def likeness(self) -> str:
        return likeness(self.name)

    def send(self, message: object) -> None:
        self.channel.send(encode(message))


def broadcast(users: Iterable[User], message: object) -> None:
    frame = encode(message)
    for user in users:
        user.channel.send(frame)
