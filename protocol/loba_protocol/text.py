"""Names and chat stay text: they cannot move the cursor, hide, or pass for somebody else."""

import re
import unicodedata

from loba_common.refusal import Refusal
from loba_protocol.limits import CHAT_CHARS, NAME_CELLS
from loba_protocol.lookalikes import likeness, name_keys

BOT_NAMES = tuple(f"Bot {number}" for number in range(1, 10))

_MARKS_ON_A_LETTER = 2

# Printable to Python, but blank or of no agreed width in a terminal: fillers, variation
# selectors, the braille blank, the joker emoji and skin tones.
_UNSHOWABLE = (
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U0001f0cf\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]"
)

# Hangul vowels and finals that are part of no syllable take no cell, and pile up like accents.
_LOOSE_JAMO = "[\u1161-\u11ff\ud7b0-\ud7ff]"

# No colon, which ends a name in chat, and no comma or semicolon, which part names and cells.
_NAME_PUNCTUATION = frozenset(" !¡\"#$%&'()*+-./<=>?¿@[]^_{}|~")

# What phones put in for the plain signs, and the marks that come along with right-to-left text.
_AS_PHONES_TYPE = str.maketrans(
    "“”„‟«»″״‘’‚‛‹›′´`׳‐‑‒–—―−־", '"' * 8 + "'" * 10 + "-" * 8, "\u200e\u200f\u061c"
)

_PICTURE = (
    "[\u00a9\u00ae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001f1e5\U0001f200-\U0001f3fa\U0001f400-\U0001faff]"
    "[\ufe0f\U0001f3fb-\U0001f3ff]?"
)
# What a browser draws as one thing: a flag, a keycap, an emoji, or letters that must (not) join.
_JOINED = (
    "([\U0001f1e6-\U0001f1ff]{2}|\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f|[0-9#*]\ufe0f\u20e3"
    f"|{_PICTURE}(?:\u200d{_PICTURE}){{0,4}}"
    "|(?<=[\u0620-\u06d3\u0900-\u0dff])[\u200c\u200d](?=[\u0620-\u06d3\u0900-\u0dff]))"
)
_FLAGS_AS_LETTERS = {0x1F1E6 + n: ord("A") + n for n in range(26)}

_LEFT_TO_RIGHT = "\u200e"

# The last is how сервер looks. So written, checking a Latin name loads no data.
_RESERVED = frozenset().union(
    *map(name_keys, ("you", "vos", "server", "servidor", *BOT_NAMES, "cepbep"))
)


def clean(text: str) -> str:
    """The text on one line, less whatever a terminal would obey or draw unpredictably."""
    if text.isascii() and text.isprintable():
        return text
    kept: list[str] = []
    marks = _MARKS_ON_A_LETTER  # a mark at the start would land on somebody else's text
    showable = unicodedata.normalize(
        "NFC", re.sub(_UNSHOWABLE, "", text.translate(_FLAGS_AS_LETTERS))
    )
    for char in re.sub(_LOOSE_JAMO, "", showable):
        if char.isspace():
            kept.append(" ")
            marks = _MARKS_ON_A_LETTER
        elif char.isprintable():
            marks = marks + 1 if _is_mark(char) else 0
            if marks <= _MARKS_ON_A_LETTER:
                kept.append(char)
    return "".join(kept)


def clean_with_emoji(text: str) -> str:
    """For chat on its way, and in a browser. A terminal still has to `clean` it."""
    if text.isascii():
        return clean(text)
    return "".join(part if n % 2 else clean(part) for n, part in enumerate(re.split(_JOINED, text)))


def sealed_off(text: str) -> str:
    """Right-to-left text, ended so that it cannot draw in the numbers or names that follow it.

    A mark, since unlike an isolate it needs no partner that wrapping or cutting could lose.
    """
    if text.isascii() or {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return text + _LEFT_TO_RIGHT


def in_a_sentence(names: str) -> str:
    """One name, or several with commas, each kept in its place whichever way it is written."""
    if sealed_off(names) == names:
        return names
    return _LEFT_TO_RIGHT + ",".join(map(sealed_off, names.split(",")))


def checked_chat(text: str) -> str:
    if len(text) > CHAT_CHARS:
        raise Refusal("chat_length", most=CHAT_CHARS)
    if not (text := " ".join(clean_with_emoji(text).split())):
        raise Refusal("empty_chat")
    return text


def checked_name(name: str) -> str:
    """The name as it will be shown; refuses one that cannot be."""
    name = re.sub(" +", " ", unicodedata.normalize("NFKC", name.translate(_AS_PHONES_TYPE)))
    name = name.translate(_AS_PHONES_TYPE).strip(" ")  # NFKC both makes and spoils some of them
    if name != clean(name) or not all(
        char.isalnum() or _is_mark(char) or char in _NAME_PUNCTUATION for char in name
    ):
        raise Refusal("name_characters")
    if not 0 < _cells(name) <= NAME_CELLS:
        raise Refusal("name_length", most=NAME_CELLS)
    if not any(char.isalnum() for char in name):
        raise Refusal("name_characters")
    if _is_reserved(name):
        raise Refusal("name_reserved")
    return name


def _is_reserved(name: str) -> bool:
    bare = "".join(char for char in name if char == "|" or char not in _NAME_PUNCTUATION)
    keys = name_keys(bare) | name_keys(bare.replace("|", ""))
    return bool(keys & _RESERVED) or (not likeness(bare).isascii() and likeness("вы") in keys)


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def _cells(name: str) -> int:
    if name.isascii():
        return len(name)
    from wcwidth import wcswidth, wcwidth  # slow to import

    # Terminals differ on whether they measure each character or each cluster.
    return max(wcswidth(name), sum(map(wcwidth, name)))
