"""Whatever arrives is understood or refused, and the refusal can be sent."""

from typing import get_args

import msgpack
from hypothesis import given, settings
from hypothesis import strategies as st

from loba_common import Refusal
from loba_protocol.discovery import Answer, decode_answer
from loba_protocol.errors import error_for
from loba_protocol.framing import FrameReader, encode
from loba_protocol.messages import Message, parse_message
from loba_protocol.requests import Request, parse_request
from tests.support.samples import MESSAGES, REQUESTS, framed

BODIES = [encode(sample)[4:] for sample in (*REQUESTS, *MESSAGES)]

values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text("7hs`$.\x1b\n龙", max_size=6)
    | st.binary(max_size=2)
    | st.builds(msgpack.ExtType, st.integers(0, 127), st.binary(max_size=2)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "kind", "`", b"", 1]), inner, max_size=3)
    ),
    max_leaves=5,
)
ODD_VALUES = [None, True, -1, 2**64 - 1, float("nan"), "", "\x1b`", [], [[]], {}, {"kind": {}}]


def check(data):
    reader = FrameReader()
    for parse, union in ((parse_request, Request), (parse_message, Message | None)):
        try:
            reader.feed(data)
            parsed = parse(reader.next_frame())
        except Refusal as refusal:
            error = error_for(refusal)
            assert error.code in ("bad_frame", "bad_message", "bad_protocol")
            assert error.message.isprintable() and len(encode(error)) < 300
        else:
            assert type(parsed) in get_args(union)


def with_each_part_replaced(whole, value):
    yield value
    if isinstance(whole, dict | list):
        for key in whole if isinstance(whole, dict) else range(len(whole)):
            for part in with_each_part_replaced(whole[key], value):
                copy = whole.copy()
                copy[key] = part
                yield copy


@settings(max_examples=300)
@given(st.binary(max_size=40))
def test_any_bytes(body):
    check(len(body).to_bytes(4) + body)
    assert isinstance(decode_answer(b"LOBA!" + body), Answer | None)


@settings(max_examples=300)
@given(st.sampled_from(BODIES), st.integers(0, 999), st.integers(0, 3), st.binary(max_size=3))
def test_a_real_frame_with_some_bytes_changed(body, at, cut, patch):
    at %= len(body)
    body = body[:at] + patch + body[at + cut :]
    check(len(body).to_bytes(4) + body)


@settings(max_examples=150)
@given(st.sampled_from(BODIES), values)
def test_any_value_in_any_place_of_a_real_frame(body, value):
    for frame in with_each_part_replaced(msgpack.unpackb(body), value):
        check(framed(frame))


def test_odd_values_in_every_place_of_every_frame():
    for body in BODIES:
        for value in ODD_VALUES:
            for frame in with_each_part_replaced(msgpack.unpackb(body), value):
                check(framed(frame))
