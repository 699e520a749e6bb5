"""Names and chat."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loba_protocol.lookalikes import likeness
from loba_protocol.text import BOT_NAMES, checked_chat, checked_name, clean
from tests.support.positions import outcome

TRICKS = "ae ᄀ\u1161\u11a8\u0301\u0323\u20dd\u0903\u200b\u202e\u2028\ufe0f\u3164\x1b\x9b\n\ud800"
any_text = st.lists(st.sampled_from(TRICKS) | st.integers(0, 0x1FFFF).map(chr), max_size=12).map(
    "".join
)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("¡Buenas, che! ♥ привет 你好 שלום", "¡Buenas, che! ♥ привет 你好 שלום"),
        ("<b>bold</b> {0} %s", "<b>bold</b> {0} %s"),
        ("\x1b[2Jhi\x07\x08\x00\x7f", "[2Jhi"),
        ("\x9b2Jhi", "2Jhi"),
        ("a\nServer: b\r\nc\td\u2028e\x85f", "a Server: b c d e f"),
        ("a\u202eb\u2066c\u200fd\u061c", "abcd"),
        ("a\u200b\u200d\ufeff\xad\u3164\u2800\U000e0041b", "ab"),
        *(
            (whole, whole)
            for whole in ("♥\ufe0f 👍🏽 🇦🇷 1\ufe0f\u20e3", "👨\u200d👩\u200d👧", "می\u200cرود")
        ),
        ("👍\u200d\u200d \u200d👍 a\ufe0f\U0001f3fd", "👍 👍 a"),
        ("e\u0301", "é"),
        ("x" + "\u0301" * 99, "x\u0301\u0301"),
        ("x" + "\u0301\u200b" * 99, "x\u0301\u0301"),
        ("\u0301a \u0301b", "a b"),
        ("\u1100\u1161\u11a8", "각"),
        ("\u1161x" + "\u1161\u11a8\ud7b0" * 50, "x"),
        ("  a   b ", "a b"),
        ("x" * 300, "x" * 300),
        ("x" * 301, "chat_length"),
        ("", "empty_chat"),
        (" \n\u200b\u3164", "empty_chat"),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_chat(text, shown):
    assert outcome(checked_chat, text) == shown


@settings(max_examples=300)
@given(any_text)
def test_clean_text_is_one_printable_line_with_few_marks_and_none_adrift(text):
    cleaned = clean(text)
    kinds = "".join(" " if char == " " else unicodedata.category(char)[0] for char in cleaned)
    assert cleaned.isprintable()
    assert not re.search("^M| M|MMM", kinds)


@pytest.mark.parametrize(
    "name",
    [
        "Ana",
        "José María",
        "Борис",
        "李小龙",
        "민준",
        "किरण",
        "R2-D2",
        "=1+1",
        "x" * 16,
        "龙" * 8,
        "Boti",
        "Botina",
        "Yoú2",
        "Ви",
    ],
)
def test_good_names(name):
    assert checked_name(name) == name


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("  Ana \xa0 Sol ", "Ana Sol"),
        ("Jose\u0301", "José"),
        ("Ａｎａ", "Ana"),
        ("O’Brien", "O'Brien"),
        ("O´Brien", "O'Brien"),
        *((f"Beto {a}Ruso{b}", 'Beto "Ruso"') for a, b in ("“”", "«»", "„“", '""')),
        ("Ana–Sol…", "Ana-Sol..."),
        ("¡Beto!", "¡Beto!"),
        ("\u200fג׳ני\u200e", "ג'ני"),
        ("x" * 15 + "q\u0301", "x" * 15 + "q\u0301"),
        *((name, "name_length") for name in ["", "   ", "x" * 17, "龙" * 9]),
        *(
            (name, "name_characters")
            for name in [
                *(f"Ana{char}" for char in "\x1b\n\t\u202e\u200b\u3164\ufe0f\u1161\ud800:,;♥"),
                "x\u0301\u0302\u0303",
                "\u0301Ana",
                "...",
            ]
        ),
        *(
            (name, "name_reserved")
            for name in [
                "You",
                "VOS",
                "Вы",
                "[Server]",
                "Sеrvеr",
                "Сервер",
                "b0t_l",
                "Bot I",
                "bot|",
                "|you|",
                "ВЫ",
                "CEPBEP",
                "ServIdor",
                BOT_NAMES[3],
            ]
        ),
    ],
    ids=ascii,
)
def test_other_names(typed, expected):
    assert outcome(checked_name, typed) == expected


@settings(max_examples=300)
@given(any_text)
def test_a_name_is_refused_or_passes_again_unchanged(typed):
    name = outcome(checked_name, typed)
    if name not in ("name_length", "name_characters", "name_reserved"):
        assert checked_name(name) == clean(name) == name
        assert likeness(name)
