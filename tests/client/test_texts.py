"""The three catalogues say the same things, and the code uses exactly those."""

import ast
import re
from pathlib import Path
from string import Formatter
from typing import get_args

import jinja2
import pytest

import loba_client
from loba_client.model.learn.courses import COURSES
from loba_client.model.lobby.rule_words import how_to_play, rule_sentence, value_words
from loba_client.model.lobby.table_form import GROUPS, MAIN_FIELDS, MORE_FIELDS
from loba_client.model.session.audit import Verdict
from loba_client.model.session.settings import ORDERS
from loba_client.texts import (
    FRONT_ENDS,
    LANGUAGES,
    Phrase,
    Texts,
    refusal_phrase,
    section,
    system_language,
)
from loba_client.web.kept import PageSettings
from loba_common.advice import Level
from loba_common.events import Event
from loba_common.melds import Kind
from loba_common.rules import OPTIONS, PRESETS
from loba_protocol.basics import Error
from loba_protocol.errors import SENTENCES
from loba_protocol.lobby import Status
from loba_protocol.reactions import EMBLEMS, FACES, REACTIONS
from loba_protocol.tables import Left
from loba_server.bots import coach
from tests.support.texts import catalogue

ENGLISH = {key: text for front in FRONT_ENDS for key, text in catalogue("en", front).items()}
SECTIONS = {key.partition(".")[0] for key in ENGLISH}
PACKAGE = Path(loba_client.__file__).parent
SOURCES = [path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")]
SOURCES += [
    jinja2.Environment().compile(path.read_text(encoding="utf-8"), raw=True)
    for path in PACKAGE.rglob("*.html")
]
NODES = [node for source in SOURCES for node in ast.walk(ast.parse(source))]
SEATLESS = ("restocked", "blocked", "stopped")  # events
PIECES = {node.value for node in NODES if isinstance(node, ast.Constant)}
PIECES |= {*"123456", *PRESETS, *get_args(Kind), *get_args(Status), *SEATLESS}


def strings_in(node):
    return {each.value for each in ast.walk(node) if isinstance(getattr(each, "value", 0), str)}


def arguments(function, index):
    calls = (node for node in NODES if isinstance(node, ast.Call))
    return {
        text
        for call in calls
        if getattr(call.func, "id", "") == function and len(call.args) > index
        for text in strings_in(call.args[index])
    }


def action_labels():
    """An action is labelled by its name, unless it is given a label."""
    calls = (n for n in NODES if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "action")
    given = (
        [*call.args[3:], *(k.value for k in call.keywords if k.arg == "label")] or call.args
        for call in calls
    )
    return {text for nodes in given for text in strings_in(nodes[0])}


def fact_kinds():
    """Those that the server's coach can give."""
    files = Path(coach.__file__).parent.glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    made = (n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") == "Fact")
    kinds = (call.args[0] for call in made)
    choices = (
        each for k in kinds for each in ((k.body, k.orelse) if type(k) is ast.IfExp else [k])
    )
    return set().union(*map(strings_in, choices))


def keys_that_the_code_needs():
    """Those written out in it, and those that it builds from a closed set."""
    written = {
        node.value
        for node in NODES
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if not node.value.endswith(".html")
        if (key := re.fullmatch(r"([a-z]+)\.[a-z_]*[a-z]", node.value)) and key[1] in SECTIONS
    }
    events = {event.__struct_config__.tag for event in get_args(Event)} - set(SEATLESS)
    values = [(option, value) for option, all_of in OPTIONS.items() for value in list(all_of)[:3]]
    values += [("hints", "on"), ("hints", "off"), ("seats", 2)]
    values += [("memory_aids", "on"), ("memory_aids", "off")]
    values += [("turn_seconds", 0), ("turn_seconds", 30)]
    phrases = [say(*each) for each in values for say in (rule_sentence, value_words)]
    families = {
        "refusal": {*SENTENCES, *arguments("Refusal", 0), *arguments("Error", 3)},
        "action": action_labels(),
        "they": {*events, "drew_card", "went_out_bonus"},
        "you": {*events, "turn", "drew_card", "went_out_bonus"},
        "coach": fact_kinds(),
        "level": get_args(Level),
        "bots": get_args(Level),
        "deals": get_args(Verdict),
        "left": get_args(Left.__annotations__["why"]),
        "order": ORDERS,
        "preset": PRESETS,
        "emblem": EMBLEMS,
        "reaction": REACTIONS,
        "face": FACES,
        "theme": get_args(PageSettings.__annotations__["theme"]),
        "card": [*(f"suit_{suit}" for suit in "shdc"), *(f"rank_{rank}" for rank in "akqj")],
        "option": MAIN_FIELDS + MORE_FIELDS,
        "group": [*GROUPS, *(f"{group}_about" for group in GROUPS)],
        "lesson": [lesson.topic for course in COURSES.values() for lesson in course.lessons],
    }
    built = {f"{section}.{name}" for section, names in families.items() for name in names}
    return written | built | {p.key for p in phrases + how_to_play() if isinstance(p, Phrase)}


def could_be_built(key):
    """Whether an f-string makes this key from pieces that are written in the code."""
    for node in NODES:
        if isinstance(node, ast.JoinedStr) and "." in "".join(strings_in(node.values[0])):
            parts = (re.escape(p.value) if type(p) is ast.Constant else "(.+)" for p in node.values)
            if (found := re.fullmatch("".join(parts), key)) and set(found.groups()) <= PIECES:
                return True
    return False


def fields(text):
    return [(name, spec) for _, name, spec, _ in Formatter().parse(text) if name]


def test_no_text_is_missing():
    assert keys_that_the_code_needs() - set(ENGLISH) == set()


def test_no_text_is_unused():
    unclaimed = set(ENGLISH) - keys_that_the_code_needs()
    assert [key for key in unclaimed if not could_be_built(key)] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("front_end", ["", *FRONT_ENDS])
def test_a_language_has_every_text_with_the_same_data_and_all_its_plural_forms(language, front_end):
    texts, english = catalogue(language, front_end), catalogue("en", front_end)
    assert set(texts) == set(english)
    for key, text in texts.items():
        assert {name for name, _ in fields(text)} == {n for n, _ in fields(english[key])}, key
        forms = {spec.count("|") + 1 for _, spec in fields(text) if spec}
        assert forms <= {3 if language == "ru" else 2}, key
        assert bool(forms) or "|" not in "".join(spec for _, spec in fields(english[key])), key


@pytest.mark.parametrize("language", LANGUAGES)
def test_shared_texts_name_no_keys(language):
    keys = r"\b(Enter|Esc|Tab|Ctrl|[Pp]ress|click|[Aa]pretá|clic|[Нн]ажмите|щёлкните)\b|\([a-z]\)|←"
    assert [key for key, text in catalogue(language).items() if re.search(keys, text)] == []


@pytest.mark.parametrize(
    ("language", "word", "numbers"),
    [
        ("en", "card", [1]),
        ("en", "cards", [0, 2, 11, 21]),
        ("es", "carta", [1]),
        ("es", "cartas", [0, 2, 21]),
        ("ru", "карта", [1, 21, 101]),
        ("ru", "карты", [2, 3, 4, 22, 104]),
        ("ru", "карт", [0, 5, 11, 12, 14, 20, 111]),
    ],
)
def test_plurals(language, word, numbers):
    for n in numbers:
        assert f" {n} {word}," in Texts(language, "plain")(
            Phrase("plain.player", name="", n=n, total=0)
        )


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "es_AR.UTF-8"}, "es"),
        ({"LANG": "en_US.UTF-8", "LC_ALL": "ru_RU.UTF-8"}, "ru"),
        ({"LANG": "Russian_Russia.1251"}, "ru"),
        ({"LANG": "Estonian_Estonia.1257"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_locale_chooses_the_language(monkeypatch, variables, language):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert system_language() == language


def test_a_refusal_is_said_in_the_players_language_or_else_in_the_servers_words():
    known = Error("card_not_held", "English.", 1, "card_not_held", {"card": "7h"})
    unknown = Error("limit", "A newer \x1b[1mreason.", 1, "from_a_later_release")
    assert Texts("es")(refusal_phrase(known)) == "No tenés 7♥."
    assert Texts("es")(refusal_phrase(unknown)) == "A newer [1mreason."


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("front_end", ["", *FRONT_ENDS])
def test_reading_a_section_at_a_time_misses_no_text(language, front_end):
    for key, text in catalogue(language, front_end).items():
        name, _, rest = key.partition(".")
        assert section(name, language, front_end)[rest] == text
