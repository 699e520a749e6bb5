"""Requests for the standings and for finished games."""

from loba_protocol.requests import ArchiveRequest
from loba_server.storage.store import Store
from loba_server.tables.user import User


async def answer(store: Store, user: User, request: ArchiveRequest) -> None:
    user.send(await store.answer(request))
