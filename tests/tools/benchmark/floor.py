"""The least that a trio, TLS and msgpack server could do: commit a row, and then send four states.

It has no game. The states are those of a recorded hand, over and over. As in Loba, one thread
commits all that has queued up, with a sync, and nobody is told before that.
"""

import itertools
import sqlite3
import ssl
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgpack
import trio

from loba_protocol.tls import Tunnel

folder = Path(sys.argv[1])
states = msgpack.unpackb((folder / "states").read_bytes())
tables = defaultdict(lambda: ([], itertools.count()))
db = sqlite3.connect(folder / "floor.db", check_same_thread=False)
db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE moves (move)")
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.num_tickets = 0
context.load_cert_chain(folder / "server.pem")
tunnels = {}  # far lighter than trio's SSLStream, which would flatter Loba
queued, resting = [], trio.lowlevel.ParkingLot()


def commit(batch):
    with db:
        db.executemany("INSERT INTO moves VALUES (?)", [(body,) for body, _, _ in batch])


async def commit_and_tell():
    while True:
        if not queued:
            await resting.park()
        batch, queued[:] = queued[:], []
        await trio.to_thread.run_sync(commit, batch)
        for _, players, state in batch:
            for player in players:
                await send(player, state)


async def send(stream, message):
    body = msgpack.packb(message)
    # `send_all` would need a lock, as two tasks may write to one player. A frame goes in one piece.
    await stream.socket.send(tunnels[stream].seal(len(body).to_bytes(4) + body))


async def answer(stream, body, players, steps):
    if msgpack.unpackb(body)["type"] == "ping":
        await send(stream, {"type": "ok", "id": 0})
    else:
        queued.append((body, players, states[next(steps) % len(states)]))
        resting.unpark()


async def serve(stream):
    with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
        tls, number = tunnels.setdefault(stream, Tunnel(context)), b""
        while not number:
            number = tls.open(await stream.receive_some())
            await stream.send_all(tls.seal())
        players, steps = tables[number]
        players.append(stream)
        await send(stream, {"type": "ok", "id": 1})
        unread = b""
        async for data in stream:
            unread += tls.open(data)
            while len(unread) >= (end := 4 + int.from_bytes(unread[:4])):
                body, unread = unread[4:end], unread[end:]
                await answer(stream, body, players, steps)


async def main():
    listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
    print(listeners[0].socket.getsockname()[1], flush=True)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(commit_and_tell)
        await trio.serve_listeners(serve, listeners)


trio.run(main)
