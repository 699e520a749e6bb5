"""Whole numbers, as people type them in their own language."""

import re
import unicodedata

from loba_common.refusal import Refusal

_THOUSANDS = {"en": ",", "es": "."}  # a space parts them in any language


def number_or_word(typed: str, language: str) -> int | str:
    """Refuses `1.000` where the language would read it as one, and its writer perhaps not."""
    typed = unicodedata.normalize("NFKC", typed).strip().lower()
    if not (grouped := re.fullmatch(r"\+?\d{1,3}([ .,'])\d{3}(?:\1\d{3})?|\+?\d{1,9}", typed)):
        return typed
    digits = re.sub(r"\D", "", typed)
    if grouped[1] not in (None, " ", "'", _THOUSANDS.get(language)):
        raise Refusal("number_unclear", typed=typed, digits=digits)
    return int(digits)
