"""Everything that the client says, in the player's language. The words are in the TOML files."""

import locale
import os
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from loba_common.cards import JOKER
from loba_common.refusal import Refusal
from loba_protocol.basics import Error
from loba_protocol.errors import SENTENCES
from loba_protocol.text import clean, clean_with_emoji, in_a_sentence, sealed_off

LANGUAGES = {"en": "English", "es": "Español", "ru": "Русский"}
FRONT_ENDS = ("tui", "plain", "web")
SUIT_SYMBOLS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
JOKER_SYMBOL = "★"
# Data that comes as a word of the protocol, and the section that has it in the language.
_NAMED_IN = {"preset": "preset", "option": "option", "other": "option"}


class Phrase:
    """Something to say, not yet put into a language."""

    def __init__(self, key: str, /, **data: object) -> None:
        self.key = key
        self.data = data


Words: TypeAlias = Phrase | str


class ProblemError(Exception):
    """Something that the player must be told, in one sentence with what to try."""

    def __init__(self, words: Phrase) -> None:
        self.words = words


def refusal_phrase(refused: Refusal | Error) -> Phrase:
    if isinstance(refused, Refusal):
        return Phrase(f"refusal.{refused.reason}", **refused.data)
    # The server's own sentence serves for a reason that this client has no words for.
    return Phrase(f"refusal.{refused.reason}", **refused.data | {"fallback": refused.message})


def card_symbol(card: str) -> str:
    return JOKER_SYMBOL if card == JOKER else card[:-1] + SUIT_SYMBOLS.get(card[-1:], "")


def plural_form(language: str, number: int) -> int:
    number = abs(number)
    if language != "ru":
        return int(number != 1)
    if number % 100 in range(11, 15) or number % 10 not in range(1, 5):
        return 2
    return int(number % 10 != 1)


@cache
def _unread_sections(language: str, front_end: str) -> dict[str, str]:
    """By name, the TOML of each section of the shared files, or of one front end's."""
    files = sorted(Path(__file__).with_name(language).iterdir())
    wanted = (f for f in files if (f.stem == front_end if front_end else f.stem not in FRONT_ENDS))
    text = "\n".join(file.read_text(encoding="utf-8") for file in wanted if file.suffix == ".toml")
    return {each.partition("]")[0]: f"[{each}" for each in f"\n{text}".split("\n[")[1:]}


@cache
def section(name: str, language: str, front_end: str = "") -> dict[str, str]:
    """A front end's texts go over the shared ones. Parsing them all would slow the start."""
    own = tomllib.loads(_unread_sections(language, front_end).get(name, "")).get(name, {})
    # English refusals are the protocol's own sentences.
    sentences = SENTENCES if (name, language) == ("refusal", "en") else {}
    return {**(section(name, language) if front_end else sentences), **own}


def system_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    chosen = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    code = re.split(r"[\W_]", chosen.lower())[0]
    # Windows names a locale like `Spanish_Argentina`.
    code = {"spanish": "es", "russian": "ru"}.get(code, code)
    return code if code in LANGUAGES else "en"


class _Count(int):
    """Formats `{n:card|cards}` as the form that its number takes."""

    language: str

    def __format__(self, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[plural_form(self.language, self)]
        return format(int(self), spec)


class Texts:
    def __init__(self, language: str, front_end: str = "") -> None:
        self.language = language
        self._symbols = front_end != "plain"  # a screen reader does better with letters
        self._front_end = front_end

    def __call__(self, words: Words) -> str:
        if isinstance(words, str):
            return sealed_off(clean_with_emoji(words) if self._front_end == "web" else clean(words))
        data = {name: self._value(name, value) for name, value in words.data.items()}
        name, _, key = words.key.partition(".")
        try:
            return section(name, self.language, self._front_end)[key].format_map(data)
        except (KeyError, ValueError):
            if "fallback" not in data:
                raise
            return str(data["fallback"])

    def cards(self, cards: Iterable[str]) -> str:
        return clean(" ".join(map(card_symbol, cards) if self._symbols else cards))

    def _value(self, name: str, value: Any) -> object:
        if isinstance(value, int):
            count = _Count(value)
            count.language = self.language
            return count
        if name in ("card", "cards", "others", "result"):
            return self.cards([value] if isinstance(value, str) else value)
        if isinstance(value, tuple | list):
            return ", ".join(str(self._value("", each)) for each in value)
        if isinstance(value, str) and name != "text":
            if name in _NAMED_IN and self._front_end != "plain":  # where they are typed as they are
                value = section(_NAMED_IN[name], self.language).get(value, value)
            return in_a_sentence(clean(value))
        return self(value)
