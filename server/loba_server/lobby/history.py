"""Requests for the standings and for finished games."""

import time

from loba_protocol.messages import GameRecord
from loba_protocol.requests import ArchiveRequest
from loba_server.storage import archive
from loba_server.storage.store import Store
from loba_server.tables.compatibility import check_game
from loba_server.tables.user import User


def answer(store: Store, user: User, request: ArchiveRequest) -> None:
    with store.transaction() as db:
        message = archive.answer(db, request, int(time.time()))
    if isinstance(message, GameRecord):
        check_game(user.features, message)
    user.send(message)
