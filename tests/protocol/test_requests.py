import pytest

from loba_common import Refusal
from loba_protocol.lobby import Create
from loba_protocol.requests import integer_field, parse_request
from tests.support.positions import outcome


@pytest.mark.parametrize("frame", [{}, {"type": "dance"}, {"type": "ok"}, {"type": ["ping"]}])
def test_an_unknown_type(frame):
    assert outcome(parse_request, frame) == "unknown_type"


@pytest.mark.parametrize(
    ("tag", "fields", "field"),
    [
        ("hello", {"name": "Ana"}, "protocol"),
        ("hello", {"protocol": True, "name": "Ana"}, "protocol"),
        ("hello", {"protocol": 1, "name": 7}, "name"),
        ("draw", {"source": "\x1b[2J at `$.evil`"}, "source"),
        ("meld", {"cards": "4s 4h 4c"}, "cards"),
        ("meld", {"cards": ["4s", "4h", "4x"]}, "cards"),
        ("meld", {"cards": [], "take": 1}, "take"),
        ("lay_off", {"meld": True, "card": "4s"}, "meld"),
        ("lay_off", {"meld": 0, "card": "4s", "end": "middle"}, "end"),
        *(("discard", {"card": c}, "card") for c in ["1s", "11s", "Ts", "7H", "7h\n", " 7h", None]),
        ("reenter", {}, "accept"),
        ("join", {"table": float("nan")}, "table"),
        ("join", {"table": "1"}, "table"),
        ("create", {"rules": ["stake"]}, "rules"),
        ("add_bot", {"level": "godlike"}, "level"),
        *(("entropy", {"commitment": "", "value": v}, "value") for v in ["", "a/b", "a" * 65]),
        ("get_game", {"game": 2**63}, "game"),
        ("get_game", {"game": 1, "start": -1}, "start"),
        ("list_games", {"before": 2**63}, "before"),
    ],
)
def test_a_bad_field_is_named_and_its_value_is_not_repeated(tag, fields, field):
    with pytest.raises(Refusal, match="bad_field") as caught:
        parse_request({"type": tag, **fields})
    assert caught.value.data == {"field": field}


def test_another_protocol_is_told_so_whatever_its_other_fields():
    assert outcome(parse_request, {"type": "hello", "protocol": 2, "name": {}}) == "bad_protocol"


@pytest.mark.parametrize("value", [True, 1.0, float("nan"), "1", [1]])
def test_an_id_is_an_integer(value):
    assert outcome(integer_field, {"id": value}, "id") == "bad_field"


def test_nil_stands_for_an_option_left_out():
    frame = {"type": "create", "seats": None, "preset": None, "rules": None, "id": None}
    assert (parse_request(frame), integer_field(frame, "id")) == (Create(), None)
