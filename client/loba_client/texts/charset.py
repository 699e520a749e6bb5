"""Keyboards and terminals that are not English UTF-8."""

import codecs
import locale
import os
import sys

_RUSSIAN_LAYOUT = str.maketrans("йцукенгшщзфывапролдячсмитьбю", "qwertyuiopasdfghjklzxcvbnm<>")

# Each stand-in is one cell wide, like the symbol, so a screen is laid out the same either way.
_ASCII_SYMBOLS = str.maketrans(
    "▌♠♥♦♣★╭╮╰╯├┤─│▒▶◀•·←→↑↓…»▁▂▃▄▅▆▇█¿¡—Ѡʊ☼☾✿↯♪♔▲≈",
    "|shdc*++++++-|#><.-<>^v~>_.,-=+*#  -WUO(@Z&M^~",
)


def on_latin_layout(text: str) -> str:
    """What the same keys give on a QWERTY layout, in lower case."""
    return text.lower().translate(_RUSSIAN_LAYOUT)


def terminal_encoding() -> str:
    """In UTF-8 mode, the default from Python 3.15, the streams say UTF-8 whatever the terminal."""
    return codecs.lookup(sys.stdout.encoding if os.name == "nt" else locale.getencoding()).name


def with_ascii_letters(text: str) -> str:
    """Letters spelt in ASCII; our own symbols are left for `with_ascii_symbols`."""
    if text.isascii():
        return text
    from anyascii import anyascii

    return "".join(char if ord(char) in _ASCII_SYMBOLS else anyascii(char) for char in text)


def with_ascii_symbols(text: str) -> str:
    return text.translate(_ASCII_SYMBOLS)


def in_ascii(text: str) -> str:
    return with_ascii_symbols(with_ascii_letters(text))
