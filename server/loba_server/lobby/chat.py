"""What is said in the lobby or at a table goes to everyone there."""

import time
from collections.abc import Callable
from itertools import count

from loba_common.refusal import Refusal
from loba_protocol.lobby import Chat, Say
from loba_protocol.text import checked_chat
from loba_server import limits
from loba_server.lobby.lobby import Lobby
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.rate_limit import RateLimit
from loba_server.tables.user import User, broadcast


class Chats:
    def __init__(
        self, lobby: Lobby, whereabouts: Whereabouts, check_speech: Callable[[User], None]
    ) -> None:
        self._check_speech = check_speech
        self._lobby = lobby
        self._table_of = whereabouts.table_of
        self._by_name = RateLimit(limits.CHAT_BURST, limits.CHATS_A_SECOND)
        self._by_address = RateLimit(limits.ADDRESS_CHAT_BURST, limits.ADDRESS_CHATS_A_SECOND)
        # No run says a line every microsecond, so each starts above all that the last one gave out.
        self._ids = count(time.time_ns() // 1000)

    def say(self, user: User, request: Say) -> None:
        self._check_speech(user)
        text = checked_chat(request.text)
        if not self._by_name.allows(user.likeness):
            raise Refusal("chat_rate")
        if not (user.local or self._by_address.allows(user.address)):
            raise Refusal("chat_rate")
        line = Chat(user.name, text, next(self._ids))
        if table := self._table_of.get(user):
            table.chat.append(line)
        company = table.users.values() if table else self._lobby.users
        broadcast((other for other in company if not other.screen), line)
