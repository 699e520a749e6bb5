"""What a client makes of a later server, and of a broken one."""

import pytest
from msgspec import to_builtins

from loba_common.events import Drew
from loba_protocol.club import GameRow, Games, Standing
from loba_protocol.framing import decode, encode
from loba_protocol.messages import parse_message
from loba_protocol.people import Welcome
from loba_protocol.tables import Clock
from tests.support.positions import outcome
from tests.support.samples import MESSAGES, STATE, TABLE, tag_of

SAMPLE = {tag_of(message): message for message in MESSAGES}


def changed(message, **fields):
    return decode(encode(message, **to_builtins(fields))[4:])


@pytest.mark.parametrize("frame", [{"type": "confetti"}, {}, {"type": {}}, {"type": "hello"}])
def test_an_unknown_type_is_skipped(frame):
    assert parse_message(frame) is None


def test_unknown_events_are_dropped():
    events = [{"kind": "sneezed"}, {"kind": "drew", "seat": 1}, {"kind": []}, {}, 7]
    assert parse_message(changed(STATE, events=events)).events == (Drew(1),)


def test_a_server_may_send_the_core_fields_alone():
    frame = {"type": "welcome", "protocol": 1, "name": "Ana", "token": "t"}
    assert parse_message(frame) == Welcome(1, "Ana", "t")


@pytest.mark.parametrize(
    ("message", "fields"),
    [
        (STATE, {"turn": 5}),
        (STATE, {"turn": -1}),
        (STATE, {"phase": "nap"}),
        (STATE, {"hand": ["\x1b[2J"]}),
        (STATE, {"melds": [{"owner": 0, "kind": "pierna", "cards": []}]}),
        (STATE, {"events": [{"kind": "drew"}]}),
        (TABLE, {"you": 2}),
        (TABLE, {"host": 2}),
        (TABLE, {"rules": 7}),
        (TABLE, {"rules": {"wolves": 2}}),
        (TABLE, {"rules": {"ace": "wild"}}),
        (SAMPLE["game"], {"rules": {"wolves": 2}}),
        (TABLE, {"status": 7}),
        (TABLE, {"players": [{"name": "Ana", "bot": False, "connected": True}] * 6}),
        (Games((), more=False), {"games": [GameRow(1, 2**40, "basic", (), "Ana", 1, 0)]}),
        (Clock(1), {"seconds": float("nan")}),
        (Clock(1), {"seconds": float("inf")}),
    ],
)
def test_nonsense_is_refused(message, fields):
    assert outcome(parse_message, changed(message, **fields)) == "bad_field"


@pytest.mark.parametrize(("hands", "expected"), [(4, 2.5), (0, 0)])
def test_points_a_hand(hands, expected):
    assert Standing("Ana", 1, 0, hands, 10, 0).points_a_hand == expected
