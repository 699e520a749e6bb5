"""Sets of rules that players save on a server, where they are offered as presets."""

import re
import unicodedata
from typing import Any, TypeAlias

from msgspec import Struct

from loba_common.refusal import Refusal
from loba_common.rules import Rules

NAME_CHARS = 16


class _Tagged(Struct, frozen=True, tag_field="type"):
    pass


class SaveRules(_Tagged, frozen=True, tag="save_rules"):
    name: str
    rules: dict[str, Any]


class DeleteRules(_Tagged, frozen=True, tag="delete_rules"):
    name: str


RuleSetRequest: TypeAlias = SaveRules | DeleteRules


class PresetsChanged(_Tagged, frozen=True, tag="presets"):
    presets: dict[str, Rules]
    saved: dict[str, str]


def preset_name(typed: str) -> str:
    """As it is listed and typed from then on: `Friday night` is `friday_night`."""
    name = re.sub(r"[-\s]+", "_", unicodedata.normalize("NFKC", typed).strip().lower())
    if not re.fullmatch(rf"\w{{1,{NAME_CHARS}}}", name) or not any(map(str.isalnum, name)):
        raise Refusal("rules_name", most=NAME_CHARS)
    return name
