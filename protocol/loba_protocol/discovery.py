"""The two UDP datagrams by which a client finds servers on the LAN."""

from typing import Annotated

import msgpack
import msgspec
from msgspec import Meta, Struct

from loba_common.refusal import Refusal
from loba_protocol import DEFAULT_PORT
from loba_protocol.framing import decode

DISCOVERY_PORT = DEFAULT_PORT

# Padded, so that an answer is never the larger of the two and cannot amplify a flood.
PROBE = b"LOBA?".ljust(512, b"\0")
_ANSWER = b"LOBA!"


class Answer(Struct, frozen=True):
    id: str
    name: str
    port: Annotated[int, Meta(ge=1, le=65535)]
    online: int
    players: tuple[str, ...]
    locked: bool


def is_probe(datagram: bytes) -> bool:
    return len(datagram) >= len(PROBE) and datagram.startswith(PROBE.rstrip(b"\0"))


def encode_answer(answer: Answer) -> bytes:
    """The answer, with as many of its players as fit in the size of a probe."""
    while True:
        datagram: bytes = _ANSWER + msgpack.packb(msgspec.to_builtins(answer))
        if len(datagram) <= len(PROBE):
            return datagram
        name = answer.name if answer.players else answer.name[:-1]
        answer = msgspec.structs.replace(answer, name=name, players=answer.players[:-1])


def decode_answer(datagram: bytes) -> Answer | None:
    if not datagram.startswith(_ANSWER):
        return None
    try:
        return msgspec.convert(decode(datagram[len(_ANSWER) :]), Answer)
    except (Refusal, msgspec.ValidationError):
        return None
