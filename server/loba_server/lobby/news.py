"""Tell the lobby's changes to those who follow them, at a cost that holds up no table."""

import trio

from loba_protocol.framing import encode
from loba_server.chores import Chores
from loba_server.people.user import User
from loba_server.rate_limit import RateLimit

_SEND_BURST, _SENDS_A_SECOND = 1000, 2000
_GATHER_SECONDS = 0.25
_SENDS_AT_A_GO = 20


class News:
    """Each item goes out at once, until that is too much: then they are gathered into batches."""

    def __init__(self, chores: Chores) -> None:
        self._chores = chores
        self._sends = RateLimit(_SEND_BURST, _SENDS_A_SECOND)
        self._gathered = bytearray()
        self._start = 0  # of `_gathered`, among all the bytes ever gathered
        self._followers: dict[User, int] = {}  # and how far into those bytes each has been sent

    def follow(self, user: User) -> None:
        self._followers[user] = self._start + len(self._gathered)

    def forget(self, user: User) -> None:
        self._followers.pop(user, None)

    def tell(self, message: object) -> None:
        if not self._followers:
            return
        frame = encode(message)
        if not self._gathered and self._sends.allows(cost=len(self._followers)):
            for user in self._followers:
                user.outbox.send(frame)
            return
        if not self._gathered:
            self._chores.start(self._send_batches)
        self._gathered += frame

    async def _send_batches(self) -> None:
        while self._gathered:
            await trio.sleep(_GATHER_SECONDS)
            sent_to_all = len(self._gathered)
            for count, user in enumerate(list(self._followers)):
                if count % _SENDS_AT_A_GO == 0:
                    await trio.lowlevel.checkpoint()
                if user in self._followers:
                    if unsent := self._gathered[self._followers[user] - self._start :]:
                        user.outbox.send(bytes(unsent))
                    self.follow(user)
            del self._gathered[:sent_to_all]
            self._start += sent_to_all
