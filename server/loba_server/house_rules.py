"""Read a TOML file of house presets, however its editor saved it."""

import difflib
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from loba_common.refusal import Refusal
from loba_common.rules import OPTIONS, PRESETS, Rules, with_options
from loba_protocol.errors import error_for
from loba_protocol.text import clean
from loba_server.config import HostError, Presets

MAX_BYTES = 64 * 1024
MAX_PRESETS = 20
_PRESET_NAME = re.compile(r"\w{1,16}")
# A file may have taken the name of a later preset first, and its own then replaces that one.
_RESERVED = ("basic", "argentina")
_YES_OR_NO = {"true": "yes", "on": "yes", "1": "yes", "false": "no", "off": "no", "0": "no"}
_STRAIGHT_QUOTES = str.maketrans("“”„«»‘’", '"' * 5 + "'" * 2)


class _MistakeError(Exception):
    pass


def read_house_rules(path: Path) -> Presets:
    try:
        with path.open("rb") as file:
            return _presets(_parsed(file.read(MAX_BYTES + 1)))
    except OSError as error:
        raise HostError(f"Cannot read {path}: {error.strerror}.") from None
    except _MistakeError as mistake:
        raise HostError(f"{path}: {clean(str(mistake))}") from None


def _parsed(raw: bytes) -> dict[str, Any]:
    if len(raw) > MAX_BYTES:
        raise _MistakeError(f"a rules file takes at most {MAX_BYTES // 1024} KiB.")
    # Left to guess among code pages, it would misspell a name and say nothing.
    found = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be"]).best()
    text = raw.decode(found.encoding if found else "utf-8", errors="replace")
    text = text.replace("\ufeff", "").rstrip("\x1a")
    text = re.sub("\r\n?", "\n", text)
    text = unicodedata.normalize("NFKC", text).translate(_STRAIGHT_QUOTES)
    # Nobody quotes a yes or a no.
    text = re.sub(r"(?im)=[ \t]*(yes|no|true|false)(?=[ \t]*(#|$))", r'= "\1"', text)
    try:
        # TOML wants quotes round a name with a space or an accent, which nobody expects.
        return tomllib.loads(re.sub(r"(?m)^[ \t]*\[([\w \ufffd-]+)\]", r'["\1"]', text))
    except (ValueError, RecursionError) as error:
        raise _MistakeError(
            f"not valid TOML: {error}. Save the file as UTF-8. "
            'Lines look like [friday], ace = "both" or stake = 10.'
        ) from None


def _presets(document: dict[str, Any]) -> Presets:
    entries = _plain_keys(document, "")
    default = entries.pop("default", "basic")
    if not isinstance(default, str):
        raise _MistakeError("'default' takes a preset's name in quotes.")
    if not document or len(entries) > MAX_PRESETS:
        raise _MistakeError(f"a rules file holds 1 to {MAX_PRESETS} presets, each under a [name].")
    by_name = PRESETS | {name: _preset(name, entry) for name, entry in entries.items()}
    return Presets(by_name, _one_of(by_name, _plain(default), "default: there is no preset"))


def _preset(name: str, entry: object) -> Rules:
    if not isinstance(entry, dict):
        nearest = _nearest(("default", "base", *OPTIONS), name)
        advice = "Did you mean 'default'?" if nearest == "default" else "Put it under a [name]."
        raise _MistakeError(f"'{name}' stands outside any preset. {advice}")
    if "\ufffd" in name:
        raise _MistakeError(f"[{name}]: the name is unreadable. Save the file as UTF-8.")
    if name in _RESERVED or not _PRESET_NAME.fullmatch(name):
        raise _MistakeError(f"[{name}]: a preset needs a new name of 1 to 16 letters or digits.")
    where = f"[{name}] "
    changes = {option: _value(option, value) for option, value in _plain_keys(entry, where).items()}
    if "default" in changes:
        raise _MistakeError(f"{where}'default' belongs at the top, above every [preset].")
    base = _one_of(PRESETS, str(changes.pop("base", "basic")), f"{where}base: there is no preset")
    for option, value in changes.items():
        allowed = OPTIONS[_one_of(("base", *OPTIONS), option, f"{where}there is no option")]
        if not isinstance(allowed, range):
            _one_of(allowed, str(value), f"{where}{option} ({', '.join(allowed)}) cannot be")
    try:
        return with_options(PRESETS[base], changes)
    except Refusal as refusal:
        message = error_for(refusal).message
        if refusal.reason != "option_clash":
            message += f" It is {changes[str(refusal.data['option'])]!r}."
        raise _MistakeError(where + message) from None


def _plain(word: str) -> str:
    return re.sub(r"[-\s]+", "_", word.strip().lower())


def _plain_keys(table: dict[str, Any], where: str) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if _plain(key) in plain:
            raise _MistakeError(f"{where}'{_plain(key)}' is given twice.")
        plain[_plain(key)] = value
    return plain


def _value(option: str, value: object) -> object:
    if OPTIONS.get(option) in (("yes", "no"), ("no", "yes")):
        return _YES_OR_NO.get(word := _plain(str(value)), word)
    if not isinstance(value, str):
        return value
    return int(value) if re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", value) else _plain(value)


def _nearest(choices: Iterable[str], word: str) -> str:
    return difflib.get_close_matches(word[:40], list(choices), n=1, cutoff=0)[0]


def _one_of(choices: Iterable[str], word: str, complaint: str) -> str:
    if word not in choices:
        raise _MistakeError(f"{complaint} '{word}'. Did you mean '{_nearest(choices, word)}'?")
    return word
