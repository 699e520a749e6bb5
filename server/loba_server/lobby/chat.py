"""What is said in the lobby or at a table goes to everyone there."""

import time
from collections.abc import Iterable
from itertools import count

from loba_common.refusal import Refusal
from loba_protocol.lobby import Chat, Say
from loba_protocol.reactions import REACTIONS
from loba_protocol.text import checked_chat
from loba_server import limits
from loba_server.lobby.lobby import Lobby
from loba_server.people.penalties import Penalties
from loba_server.people.user import User, broadcast
from loba_server.rate_limit import RateLimit
from loba_server.routes import Route, Routes
from loba_server.tables.open_tables import OpenTables


class Chats:
    def __init__(self, lobby: Lobby, tables: OpenTables, penalties: Penalties) -> None:
        self._lobby, self._tables, self._penalties = lobby, tables, penalties
        self._by_person = RateLimit(limits.CHAT_BURST, limits.CHATS_A_SECOND)
        self._by_address = RateLimit(limits.ADDRESS_CHAT_BURST, limits.ADDRESS_CHATS_A_SECOND)
        # No run says a line every microsecond, so each starts above all that the last one gave out.
        self._ids = count(time.time_ns() // 1000)
        self.routes: Routes = {Say: Route(self._say)}

    def _say(self, user: User, request: Say) -> None:
        self._penalties.check_speech(user)
        if request.reaction and request.reaction not in REACTIONS:
            raise Refusal("bad_field", field="reaction")
        text = REACTIONS.get(request.reaction) or checked_chat(request.text)
        if not self._by_person.allows(user.id):
            raise Refusal("chat_rate")
        if not (user.local or self._by_address.allows(user.address)):
            raise Refusal("chat_rate")
        line = Chat(user.name, text, next(self._ids), request.reaction)
        company: Iterable[User] = self._lobby.users
        if user.table:
            self._tables.remember(table := self._tables.at(user), line)
            company = table.attendance.users.values()
        broadcast((other for other in company if not other.screen), line, urgent=True)
