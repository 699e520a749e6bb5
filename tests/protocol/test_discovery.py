import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from loba_protocol.discovery import PROBE, Answer, decode_answer, encode_answer, is_probe

ANSWER = Answer("0123456789abcdef", "Casa", 7777, 2, ("Ana", "Борис"), locked=False)
names = st.text("aя龙𝔸", max_size=16)


def datagram(**changes):
    return b"LOBA!" + msgpack.packb(asdict(ANSWER) | changes)


def test_the_datagrams():
    assert b"LOBA?" + bytes(507) == PROBE
    assert encode_answer(ANSWER) == datagram()
    assert decode_answer(datagram(later=1)) == ANSWER


def test_only_a_probe_of_full_size_is_answered():
    assert is_probe(PROBE)
    assert not any(map(is_probe, [b"", b"LOBA?", PROBE[:-1], bytes(512), datagram().ljust(512)]))


@settings(max_examples=50)
@given(names, st.integers(0, 40), st.lists(names), st.integers(1, 9))
def test_an_answer_is_never_larger_than_a_probe(name, repeats, players, crowd):
    answer = Answer(ANSWER.id, name * repeats, 65535, 4096, tuple(players * crowd), locked=True)
    sent = encode_answer(answer)
    heard = decode_answer(sent)
    assert len(sent) <= len(PROBE)
    assert heard.players == answer.players[: len(heard.players)]
    assert answer.name.startswith(heard.name)
    assert heard.name == answer.name or not heard.players


@pytest.mark.parametrize(
    "junk",
    [b"", PROBE, b"LOBA!", b"LOBA!\x80", b"OTHER" + datagram()[5:], datagram(port=0)],
    ids=range(6),
)
def test_junk_is_no_answer(junk):
    assert decode_answer(junk) is None


def test_an_answer_may_fill_a_probe_and_no_more():
    answers = [Answer(ANSWER.id, "x" * n, 7777, 0, (), locked=False) for n in range(400, 520)]
    assert max(len(encode_answer(answer)) for answer in answers) == len(PROBE)
