from typing import get_args

import msgpack
import pytest

from loba_common.events import Event
from loba_protocol.framing import decode, encode
from loba_protocol.messages import Message, parse_message
from loba_protocol.requests import Request, integer_field, parse_request
from tests.support.samples import EVENTS, MESSAGES, REQUESTS, tag_of


@pytest.mark.parametrize(
    ("samples", "union"), [(REQUESTS, Request), (MESSAGES, Message), (EVENTS, Event)]
)
def test_there_is_a_sample_of_every_type(samples, union):
    assert set(map(type, samples)) == set(get_args(union))


@pytest.mark.parametrize("request_", REQUESTS, ids=tag_of)
def test_a_request_comes_back_with_its_id_and_seq_and_unknown_fields_are_ignored(request_):
    frame = decode(encode(request_, id=5, seq=0, later={"x": [1.5]})[4:])
    assert parse_request(frame) == request_
    assert (integer_field(frame, "id"), integer_field(frame, "seq")) == (5, 0)


def with_later_fields(value):
    if isinstance(value, list):
        return [with_later_fields(item) for item in value]
    if isinstance(value, dict):
        # The keys of `presets`, `rules` and `data` are not fields.
        kept = {
            k: v if k in ("presets", "saved", "choices", "rules", "data") else with_later_fields(v)
            for k, v in value.items()
        }
        return kept | {"later": 1}
    return value


@pytest.mark.parametrize("message", MESSAGES, ids=tag_of)
def test_a_message_comes_back_and_unknown_fields_are_ignored_at_any_depth(message):
    frame = decode(encode(message)[4:])
    assert parse_message(frame) == message
    assert parse_message(with_later_fields(frame)) == message


# Released clients read and write these names, so a field may be added but none renamed.
WIRE = {
    "draw": "source",
    "meld": "cards take",
    "lay_off": "meld card end take",
    "discard": "card",
    "reenter": "accept",
    "hello": "protocol name token password",
    "create": "seats preset rules",
    "join": "table",
    "watch": "table",
    "add_bot": "level",
    "chat": "text",
    "ok": "id",
    "error": "id code message",
    "welcome": "protocol name token",
    "tables": "tables",
    "table": "table you host rules players",
    "state": "seq phase hand_no dealer turn hand counts scores out melds discard stock pot events "
    "result offers waiting winner",
}


@pytest.mark.parametrize("tag", WIRE)
def test_the_names_on_the_wire(tag):
    sample = next(each for each in (*REQUESTS, *MESSAGES) if tag_of(each) == tag)
    assert msgpack.unpackb(encode(sample)[4:]).keys() >= {"type", *WIRE[tag].split()}
