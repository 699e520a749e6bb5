"""A game's position, stored now and then so that a start need not replay it from the first deal.

It is only a short cut. Where it cannot be trusted, the moves are replayed.
"""

from zlib import crc32

import msgspec

from loba_common.state import Game
from loba_protocol import __version__
from loba_server.storage.database import to_json
from loba_server.tables.setup import GameDeal

EVERY_MOVES = 50

# Another release may mean something else by the same fields.
_SHAPE = crc32(repr((__version__, Game.__struct_fields__)).encode())


def snapshot_of(game: Game) -> str:
    text = to_json(game)
    return _check(text.encode()) + text


def latest_position(deal: GameDeal, snapshot: bytes | None) -> Game:
    if snapshot and snapshot[:8] == _check(snapshot[8:]).encode():
        try:
            game = msgspec.json.decode(snapshot[8:], type=Game)
        except msgspec.DecodeError:
            return deal.first_position()
        if game.seed == deal.seed:
            return game
    return deal.first_position()


def _check(text: bytes) -> str:
    return f"{crc32(text, _SHAPE):08x}"
