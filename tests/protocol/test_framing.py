from itertools import pairwise

import msgpack
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loba_protocol.basics import Ping
from loba_protocol.framing import FrameReader, decode, encode
from loba_protocol.limits import CLIENT_FRAME_BYTES, CLIENT_FRAME_ITEMS
from loba_protocol.lobby import Tables
from loba_protocol.messages import parse_message
from tests.support.positions import outcome
from tests.support.samples import MESSAGES, REQUESTS, framed

STREAM = b"".join(map(encode, MESSAGES))


def messages_from(chunks):
    reader = FrameReader()
    for chunk in chunks:
        reader.feed(chunk)
        yield from map(parse_message, iter(reader.next_frame, None))


def as_the_server_reads(data):
    reader = FrameReader(CLIENT_FRAME_BYTES, CLIENT_FRAME_ITEMS)
    reader.feed(data)
    return outcome(reader.next_frame)


def test_a_frame_is_a_big_endian_length_and_a_map():
    assert encode(Ping(), id=1) == b"\0\0\0\x0f\x82\xa4type\xa4ping\xa2id\x01"


@given(st.lists(st.integers(0, len(STREAM))))
def test_frames_split_or_run_together(cuts):
    chunks = [STREAM[a:b] for a, b in pairwise([0, *sorted(cuts), len(STREAM)])]
    assert tuple(messages_from(chunks)) == MESSAGES


def test_a_byte_at_a_time():
    assert tuple(messages_from(bytes([byte]) for byte in STREAM)) == MESSAGES


def test_a_frame_of_4096_bytes_passes_and_a_longer_one_is_refused_at_its_header():
    largest = {"x": "." * 4090}
    assert len(framed(largest)) == 4 + 4096
    assert as_the_server_reads(framed(largest)) == largest
    assert as_the_server_reads((4097).to_bytes(4)) == "frame_too_long"


@pytest.mark.parametrize("start", [(2**20 + 1).to_bytes(4), b"HTTP", b"SSH-"])
def test_a_client_has_a_limit_too(start):
    assert outcome(list, messages_from([start])) == "frame_too_long"


@pytest.mark.parametrize("wrap", [lambda value: [value], lambda value: {"x": value}])
@pytest.mark.parametrize(("levels", "passes"), [(8, True), (9, False), (400, False)])
def test_nesting(wrap, levels, passes):
    value = 0
    for _ in range(levels - 1):
        value = wrap(value)
    assert as_the_server_reads(framed({"x": value})) == ({"x": value} if passes else "too_deep")


@pytest.mark.parametrize("fill", [list, dict.fromkeys])
@pytest.mark.parametrize(("items", "passes"), [(512, True), (513, False)])
def test_items_in_a_list_or_map(fill, items, passes):
    frame = {"x": fill(map(str, range(items)))}
    assert as_the_server_reads(framed(frame)) == (frame if passes else "not_a_map")


@pytest.mark.parametrize(
    "value",
    [
        b"bin",
        b"",
        msgpack.ExtType(1, b"ext"),
        msgpack.ExtType(1, b""),
        msgpack.Timestamp(0),
        {b"key": 1},
        {b"": 1},
        {1: 1},
        {None: 1},
    ],
    ids=repr,
)
def test_only_plain_values_and_string_keys(value):
    for frame in (value, {"x": value}, {"x": [{"y": value}]}):
        assert as_the_server_reads(framed(frame)) == "not_a_map"


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(b"", id="empty"),
        pytest.param(b"\x90", id="a list"),
        pytest.param(b"\xc1", id="no such type"),
        pytest.param(b"\x81\xa1x", id="cut short"),
        pytest.param(b"\x80\x80", id="two maps"),
        pytest.param(b"\x81\xa1x\xa1\xff", id="not UTF-8"),
        pytest.param(b"\x81\xa1x\xa3\xed\xa0\x80", id="a lone surrogate"),
        pytest.param(b"\x81\xa1x\xdd\xff\xff\xff\xff", id="a list of four billion"),
        pytest.param(b"\x81\xa1x" + b"\x91" * 4000 + b"\0", id="deeper than msgpack goes"),
    ],
)
def test_what_is_no_map(body):
    assert outcome(decode, body) == "not_a_map"


def test_a_client_reads_longer_lists_than_the_server_does():
    lobby = Tables((), people=("Ana",) * 4096)
    assert list(messages_from([encode(lobby)])) == [lobby]


def test_a_struct_is_packed_just_as_its_fields_are():
    for message in (*MESSAGES, *REQUESTS):
        assert decode(encode(message)[4:]) == decode(encode(msgspec.to_builtins(message))[4:])
