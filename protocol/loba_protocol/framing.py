"""Frames: a 4-byte big-endian length, then one msgpack map."""

from typing import Any, TypeAlias

import msgpack
import msgspec

from loba_common.refusal import Refusal
from loba_protocol import limits

Frame: TypeAlias = dict[str, Any]

_HEADER = 4
_SCALARS = frozenset((str, int, bool, float, type(None)))
_pack_struct = msgspec.msgpack.Encoder().encode


def encode(message: object, **extra: object) -> bytes:
    """The frame for a message, with any extra fields (a request's `id` and `seq`)."""
    if isinstance(message, msgspec.Struct) and not extra:
        body = _pack_struct(message)  # the same bytes, in a fifth of the time
    else:
        body = msgpack.packb(msgspec.to_builtins(message) | extra)
    return len(body).to_bytes(_HEADER) + body


def decode(body: bytes, max_items: int = limits.CLIENT_FRAME_ITEMS) -> Frame:
    try:
        frame = msgpack.unpackb(
            body,
            max_array_len=max_items,
            max_map_len=max_items,
            max_bin_len=0,
            max_ext_len=0,
        )
    except (ValueError, msgpack.UnpackException):
        raise Refusal("not_a_map") from None
    if not isinstance(frame, dict):
        raise Refusal("not_a_map")
    _check_values(frame)
    return frame


def _check_values(frame: Frame) -> None:
    level: list[Any] = [frame]
    for _ in range(limits.NESTING):
        for value in level:
            # A limit of 0 on their length still lets an empty bin or ext by, as value or key.
            if type(value) is not list and (type(value) is not dict or b"" in value):
                raise Refusal("not_a_map")
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) not in _SCALARS
        ]
        if not level:
            return
    raise Refusal("too_deep", most=limits.NESTING)


class FrameReader:
    """Bytes in, frames out, however the bytes were split or run together."""

    def __init__(
        self,
        max_bytes: int = limits.SERVER_FRAME_BYTES,
        max_items: int = limits.SERVER_FRAME_ITEMS,
    ) -> None:
        self._max_bytes = max_bytes
        self._max_items = max_items
        self._buffer = bytearray()

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def next_frame(self) -> Frame | None:
        """The next whole frame, if there is one. After a `Refusal` the stream is beyond repair."""
        if len(self._buffer) < _HEADER:
            return None
        size = int.from_bytes(self._buffer[:_HEADER])
        if size > self._max_bytes:
            raise Refusal("frame_too_long", most=self._max_bytes)
        if len(self._buffer) < _HEADER + size:
            return None
        body = bytes(self._buffer[_HEADER : _HEADER + size])
        del self._buffer[: _HEADER + size]
        return decode(body, self._max_items)
