"""What is said in the lobby or at a table goes to everyone there."""

from loba_common.refusal import Refusal
from loba_protocol.messages import Chat
from loba_protocol.requests import Say
from loba_protocol.text import checked_chat
from loba_server import limits
from loba_server.lobby.lobby import Lobby
from loba_server.lobby.whereabouts import Whereabouts
from loba_server.rate_limit import RateLimit
from loba_server.tables.user import User, broadcast


class Chats:
    def __init__(self, lobby: Lobby, whereabouts: Whereabouts) -> None:
        self._lobby = lobby
        self._table_of = whereabouts.table_of
        self._by_name = RateLimit(limits.CHAT_BURST, limits.CHATS_A_SECOND)

    def say(self, user: User, request: Say) -> None:
        text = checked_chat(request.text)
        if not self._by_name.allows(user.likeness):
            raise Refusal("chat_rate")
        table = self._table_of.get(user)
        broadcast(table.users.values() if table else self._lobby.users, Chat(user.name, text))
