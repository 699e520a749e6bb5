"""Requests for the standings and for finished games."""

from loba_protocol.messages import GameRecord
from loba_protocol.requests import ArchiveRequest
from loba_server.storage.store import Store
from loba_server.tables.compatibility import check_game
from loba_server.tables.user import User


async def answer(store: Store, user: User, request: ArchiveRequest) -> None:
    message = await store.answer(request)
    if isinstance(message, GameRecord):
        check_game(user.features, message)
    user.send(message)
