"""The least that a trio and msgpack server could do: store a row, and send four states.

It has no game. The states are those of a recorded hand, over and over. It stores as Loba
does: a line in a file at once, synced in a thread, and now and then a batch of rows in SQLite.
"""

import itertools
import os
import sqlite3
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgpack
import trio

folder, sync_seconds, file_seconds = Path(sys.argv[1]), *map(float, sys.argv[2:])
states = msgpack.unpackb((folder / "states").read_bytes())
tables = defaultdict(lambda: ([], itertools.count()))
journal = os.open(folder / "journal", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
db = sqlite3.connect(folder / "floor.db", check_same_thread=False)
db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE moves (move)")
rows, resting = [], trio.lowlevel.ParkingLot()


async def after_moves(seconds, job):
    while True:
        await resting.park()
        await trio.sleep(seconds)
        await trio.to_thread.run_sync(job)


def file_rows():
    batch = rows[:]
    del rows[: len(batch)]
    with db:
        db.executemany("INSERT INTO moves VALUES (?)", batch)


async def send(stream, message):
    body = msgpack.packb(message)
    # `send_all` would need a lock, as two tasks may write to one player. A frame goes in one piece.
    await stream.socket.send(len(body).to_bytes(4) + body)


async def answer(stream, body, players, steps):
    request = msgpack.unpackb(body)
    if request["type"] == "ping":
        return await send(stream, {"type": "ok", "id": 0})
    os.write(journal, body)
    rows.append((body,))
    if resting:
        resting.unpark_all()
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
    async with trio.open_nursery() as nursery:
        nursery.start_soon(after_moves, sync_seconds, lambda: os.fsync(journal))
        nursery.start_soon(after_moves, file_seconds, file_rows)
        await trio.serve_listeners(serve, listeners)


trio.run(main)
