"""docs/protocol.md holds the whole protocol, and its shuffle is the real one."""

import hashlib
import itertools
import re
import struct
from typing import get_args

import pytest
from msgspec import inspect

from loba_common import Rules, new_game
from loba_common.events import Event
from loba_common.shuffle import seed_from
from loba_protocol.discovery import Answer
from loba_protocol.errors import CODES
from loba_protocol.messages import Message
from loba_protocol.requests import Request
from tests.support.refusals import RAISED, ROOT
from tests.support.samples import tag_of

PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")


def section(title):
    return re.search(rf"^(#+) {title}\n(.*?)(?=^\1 |^## |\Z)", PAGE, re.M | re.S)[2]


def row(title, name):
    return re.search(rf"^\| `{name}` \|(.*)", section(title), re.M)[1]


def quoted(text):
    return set(re.findall(r"`(\w+)`", text))


def field_names(info):
    """Of a record and of those inside it, but for the ones with a table of their own."""
    if isinstance(info, inspect.StructType):
        for field in info.fields:
            yield field.name
            if field.name not in (
                "rules",
                "events",
                "move",
                "change",
                "runner_up",
                "turn",
                "next_best",
                "played",
                "better",
                "row",
                "lines",
            ):
                yield from field_names(field.type)
    elif isinstance(info, inspect.VarTupleType):
        yield from field_names(info.item_type)
    elif isinstance(info, inspect.UnionType):
        for member in info.types:
            yield from field_names(member)


@pytest.mark.parametrize(
    ("title", "union"), [("Requests", Request), ("Messages", Message), ("Events", Event)]
)
def test_every_type_has_a_row_with_all_its_fields(title, union):
    for record in get_args(union):
        tag = tag_of(record)
        text = row(title, tag) + (section(tag) if tag in ("table", "state", "review") else "")
        assert set(field_names(inspect.type_info(record))) <= quoted(text), tag


def test_the_discovery_answer():
    assert set(Answer.__struct_fields__) <= quoted(section("Discovery"))


def test_every_reason_is_listed_under_its_code_with_its_details():
    listed = {
        (code, reason, frozenset(quoted(details)))
        for code in set(CODES.values())
        for reason, details in re.findall(r"`(\w+)`(?: \((.*?)\))?", row("Refusals", code))
    }
    assert listed == {(CODES[reason], reason, details) for reason, details in RAISED}


def test_the_code_on_the_page_deals_the_same_cards():
    page = {"hashlib": hashlib, "itertools": itertools, "struct": struct}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], page)
    seed = seed_from("secret", ["ab", ""])
    game = new_game(Rules(), 2, seed)
    dealt = (*game.hands[0], *game.hands[1], *game.discards)
    assert page["shuffled"](page["pack"], seed, "deal 1") == [*game.stock, *reversed(dealt)]
    assert page["below"](2, page["words"](seed, "dealer")) == game.dealer
    assert all(f"`{' '.join(hand)}`" in PAGE for hand in game.hands)
