import pytest

from loba_client.model.numbers import number_or_word
from loba_client.texts import Phrase, Texts, refusal_phrase
from loba_common import Refusal


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("es", "1.000", 1000),
        ("es", "1.000.000", 1_000_000),
        ("en", " 1,000 ", 1000),
        ("ru", "1\u00a0000", 1000),
        ("en", "10\u202f000", 10_000),
        ("en", "１５", 15),
        ("en", "+5", 5),
        ("en", "2.5", "2.5"),
        ("es", "1.00", "1.00"),
        ("en", "1,000.000", "1,000.000"),
        ("en", "Off", "off"),
    ],
)
def test_a_number_is_read_as_its_language_writes_it(language, typed, meant):
    assert number_or_word(typed, language) == meant


@pytest.mark.parametrize(("language", "typed"), [("en", "1.000"), ("es", "1,000"), ("ru", "1.000")])
def test_one_that_could_be_a_fraction_is_refused_with_what_to_type(language, typed):
    with pytest.raises(Refusal) as refused:
        number_or_word(typed, language)
    assert "1000" in Texts(language)(refusal_phrase(refused.value))


@pytest.mark.parametrize("language", ["es", "ru"])
def test_options_and_presets_are_named_in_the_language_except_where_they_are_typed(language):
    for words, english in (
        (refusal_phrase(Refusal("option_range", option="stake", low=0, high=9)), "stake"),
        (refusal_phrase(Refusal("option_choice", option="seats", choices="2, 3")), "seats"),
        (Phrase("waiting.rules", preset="basic"), "basic"),
        (Phrase("waiting.rules", preset="sheet"), "sheet"),
    ):
        assert english not in Texts(language, "web")(words)
        assert english in Texts(language, "plain")(words)
