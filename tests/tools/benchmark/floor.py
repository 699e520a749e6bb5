"""The least that a trio and msgpack server could do: store a row, and send four states.

It has no game. The states are those of a recorded hand, over and over.
"""

import itertools
import sqlite3
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgpack
import trio

folder = Path(sys.argv[1])
states = msgpack.unpackb((folder / "states").read_bytes())
tables = defaultdict(lambda: ([], itertools.count()))
db = sqlite3.connect(folder / "floor.db", isolation_level=None)
db.executescript(
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE moves (move)"
)


async def send(stream, message):
    body = msgpack.packb(message)
    # `send_all` would need a lock, as two tasks may write to one player. A frame goes in one piece.
    await stream.socket.send(len(body).to_bytes(4) + body)


async def answer(stream, body, players, steps):
    request = msgpack.unpackb(body)
    if request["type"] == "ping":
        return await send(stream, {"type": "ok", "id": 0})
    db.execute("INSERT INTO moves VALUES (?)", (body,))
    state = states[next(steps) % len(states)]
    for player in players:
        await send(player, state)
    return None


async def serve(stream):
    with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
        players, steps = tables[await stream.receive_some(4)]
        players.append(stream)
        await send(stream, {"type": "ok", "id": 1})
        unread = b""
        async for data in stream:
            unread += data
            while len(unread) >= (end := 4 + int.from_bytes(unread[:4])):
                body, unread = unread[4:end], unread[end:]
                await answer(stream, body, players, steps)


async def main():
    listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
    print(listeners[0].socket.getsockname()[1], flush=True)
    await trio.serve_listeners(serve, listeners)


trio.run(main)
