"""Addresses and cards, as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loba_client.net.address import parse_address
from loba_client.plain.typed_cards import read_cards
from loba_client.texts import ProblemError
from loba_common import Refusal
from loba_common.cards import DECK


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("host", "host:7777"),
        ("Host.local:8000", "host.local:8000"),
        ("[::1]:7778", "[::1]:7778"),
        ("[::1]", "[::1]:7777"),
        ("::1", "[::1]:7777"),
        ("tcp://host:8000/", "host:8000"),
        ("  192.168.1.20 : 8000 ", "192.168.1.20:8000"),
        ("192.168.1.20 8000", "192.168.1.20:8000"),
        ("loba-client 10.0.0.2:7777", "10.0.0.2:7777"),
    ],
)
def test_an_address_is_read(typed, address):
    assert str(parse_address(typed)) == address


@pytest.mark.parametrize(
    ("problem", "typed"),
    [
        *(("address", each) for each in ("", "7777", "192.168.1", "300.1.1.1", ":80", "a/b", "[")),
        *(("port", each) for each in ("host:0", "host:65536", "host:abc", "host:-1", "host:٨٠")),
    ],
)
def test_a_bad_address_is_named(problem, typed):
    with pytest.raises(ProblemError) as caught:
        parse_address(typed)
    assert caught.value.words.key == f"problem.{problem}"


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("7h 7H 7♥ 7♥️ h7", ["7h"] * 5),
        ("10s, Ts,t♠", ["10s"] * 3),
        ("joker;JOKER ★ comodín джокер", ["joker"] * 5),
        ("ace of spades and 7 h", ["As", "7h"]),
        ("7h8h9h", ["7h", "8h", "9h"]),
        ("7р", ["7h"]),
    ],
)
def test_cards_are_read(typed, cards):
    assert [options for _, options in read_cards(typed)] == [(card,) for card in cards]


def test_a_bare_rank_could_be_several_cards():
    (_, sevens), (_, jacks) = read_cards("7 j")
    assert set(sevens) == {"7s", "7h", "7d", "7c"}
    assert set(jacks) == {"Js", "Jh", "Jd", "Jc", "joker"}


@pytest.mark.parametrize("typed", ["1h", "11s", "7x", "hello", "7h banana"])
def test_what_is_no_card_is_refused(typed):
    with pytest.raises(Refusal) as caught:
        read_cards(typed)
    assert caught.value.reason == "not_a_card"


@given(st.text("0127jJtkhs♥ ,:.[]/-\u0301\n", max_size=12) | st.text(max_size=12))
def test_any_text_is_read_or_refused(typed):
    try:
        assert 0 < parse_address(typed).port < 65536
    except ProblemError as problem:
        assert problem.words.key.startswith("problem.")
    try:
        assert {card for _, options in read_cards(typed) for card in options} <= set(DECK)
    except Refusal as refusal:
        assert refusal.reason == "not_a_card"
