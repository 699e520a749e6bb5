"""Which names could pass for each other, by Unicode's confusables data (UTS #39).

Passing for one another is not transitive: `lara` passes for `Lara` and for `Iara`, who are two
people. So `likeness` gives a name's most natural reading, and `name_keys` all of them.
"""

import re
import unicodedata
from functools import cache, lru_cache

import msgspec

_UNNOTICED = frozenset(" .'ʼʻʹˈ")

# In these scripts a name stays the same without its marks. In others, marks are vowels and tones.
_ACCENTED_SCRIPTS = ("LATIN", "GREEK", "CYRILLIC", "HEBREW", "ARABIC")

# Unicode takes these apart, but to their readers they are letters of their own: Май is not Маи.
_OWN_LETTERS = frozenset("йЙїЇўЎ")

# The data's rows for ASCII, so that most names never load it. Its `m` for `rn` is left out:
# Ema and Erna are two people.
_ASCII_SHAPES = {"0": "O", "1": "l", "|": "l"}

_I_AMONG_SMALL_LETTERS = re.compile(r"(?<=[a-z])I|(?<=[A-Z])I(?=I*[a-z])")


@lru_cache(maxsize=1024)
def likeness(name: str) -> str:
    """The same for names that differ only in case, accents, spacing or look-alike letters.

    Store nothing under it: it changes with Unicode's data.
    """
    return _squeezed(_I_AMONG_SMALL_LETTERS.sub("l", _shapes(name))).casefold()


@lru_cache(maxsize=1024)
def name_keys(name: str) -> frozenset[str]:
    """Two names could be mistaken for each other if they share one of these."""
    # In many fonts `I` and `l` are the same stroke, which is neither `i` nor `L`.
    strokes = _squeezed(_shapes(name)).replace("I", ":").replace("l", ":").casefold()
    return frozenset((likeness(name), likeness(name.casefold()), strokes))


def _squeezed(shapes: str) -> str:
    return shapes.replace(" ", "")


def _shapes(name: str) -> str:
    """Each letter as the one that it looks like, with a space for what goes unnoticed."""
    shapes, script = [], ""
    whole = unicodedata.normalize("NFC", name)
    for char in "".join(
        c if c in _OWN_LETTERS else unicodedata.normalize("NFKD", c) for c in whole
    ):
        if not unicodedata.category(char).startswith("M"):
            script = unicodedata.name(char, "?").split()[0]
        elif script in _ACCENTED_SCRIPTS or script not in unicodedata.name(char, ""):
            continue
        shapes.append(" " if char in _UNNOTICED else _shape(char))
    return "".join(shapes)


def _shape(char: str) -> str:
    if char.isascii():
        return _ASCII_SHAPES.get(char, char)
    if char in _OWN_LETTERS:
        return char.lower()
    # The other case counts too, or Вера and вера would be two people.
    for form in (char, char.lower(), char.upper()):
        shape = _prototypes().get(form, form)
        plain = re.fullmatch("([A-Za-z0-9])([\u0300-\u036f]*)", shape)
        # A capital that only comes close goes with its small letter: Б is not В.
        if plain and not (plain[2] and form.isupper()):
            return "I" if plain[1] == "l" and form.isupper() else plain[1]
    small = char.casefold()
    return _prototypes().get(small, small)


@cache
def _prototypes() -> dict[str, str]:
    """For a character, the text that stands for all that look like it."""
    import pkgutil

    # The package's own loader would import urllib and keep megabytes of character names.
    data = pkgutil.get_data("confusable_homoglyphs", "confusables.json")
    assert data
    alike = {
        text.strip("\u200e"): [each["c"].strip("\u200e") for each in others]
        for text, others in msgspec.json.decode(data).items()
    }
    # A prototype lists its whole group, and each of the others lists only the prototype.
    return {
        char: max(char, others[0], key=lambda c: (len(alike[c]), len(c), -ord(c[0]))).replace(
            "rn", "m"
        )
        for char, others in alike.items()
        if len(char) == len(others) == 1
    }
