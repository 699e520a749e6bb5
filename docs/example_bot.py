"""A whole Loba client: python example_bot.py HOST PORT NAME [TABLE]

It joins the table, or opens one against a bot. It hardly knows the rules: it tries moves, best
first, until the server accepts one.
"""

import socket
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any

import msgpack

Map = dict[str, Any]
RANK = {first_letter: place for place, first_letter in enumerate("234567891JQKAj")}


def send(sock: socket.socket, **request: Any) -> None:
    body = msgpack.packb(request)
    sock.sendall(len(body).to_bytes(4, "big") + body)


def messages(sock: socket.socket) -> Iterator[Map]:
    buffer, pinged = b"", time.monotonic()
    while True:
        if time.monotonic() - pinged > 3:
            send(sock, type="ping")
            pinged = time.monotonic()
        with suppress(TimeoutError):
            buffer += sock.recv(65536) or sys.exit("The server hung up.")
        while len(buffer) >= (end := 4 + int.from_bytes(buffer[:4], "big")):
            yield msgpack.unpackb(buffer[4:end])
            buffer = buffer[end:]


def near(card: str, other: str) -> bool:
    gap = abs(RANK[card[0]] - RANK[other[0]])
    return "joker" in (card, other) or gap == 0 or (gap < 4 and card[-1] == other[-1])


def moves(state: Map) -> Iterator[Map]:
    seat, hand = state["seat"], sorted(state["hand"], key=lambda card: RANK[card[0]])
    if seat in state["waiting"]:
        yield {"type": "reenter", "accept": False} if seat in state["offers"] else {"type": "ready"}
    elif state["phase"] == "draw" and state["turn"] == seat:
        yield {"type": "draw", "source": "stock"}
    elif state["phase"] == "play" and state["turn"] == seat:
        for cards in (*combinations(hand, 4), *combinations(hand, 3)):
            if all(near(*pair) for pair in combinations(cards, 2)):
                yield {"type": "meld", "cards": cards}
        for index, meld in enumerate(state["melds"]):
            for card in hand:
                if near(card, meld["cards"][0]) or near(card, meld["cards"][-1]):
                    yield {"type": "lay_off", "meld": index, "card": card}
        loneliest = min(hand, key=lambda card: (card == "joker", sum(near(card, c) for c in hand)))
        yield {"type": "discard", "card": loneliest}


def main(host: str, port: str, name: str, table: str = "") -> None:
    with socket.create_connection((host, int(port)), timeout=2) as sock:
        send(sock, type="hello", protocol=1, name=name)
        if table:
            send(sock, type="join", table=int(table))
        else:
            send(sock, type="create", seats=2, rules={"max_hands": 3})
            send(sock, type="add_bot", level="easy")
            send(sock, type="start")
        for message in messages(sock):
            kind = message["type"]
            if kind == "state":
                if message["phase"] == "game_over":
                    print(f"Seat {message['winner']} wins. Totals: {message['scores']}")
                    break
                seq, untried = message["seq"], moves(message)
            elif kind == "left" or (kind == "error" and message["id"] is None):
                sys.exit(message.get("message", "The table is gone."))
            elif kind != "error" or message["id"] != seq:
                continue
            # A new state, or the refusal of a move made on it: the `id` tells which state.
            if move := next(untried, None):
                send(sock, id=seq, seq=seq, **move)


if __name__ == "__main__":
    main(*sys.argv[1:])
