import codecs
import unicodedata

import pytest
from msgspec.structs import replace

from loba_common.rules import PRESETS
from loba_server.config import HostError, Presets
from loba_server.house_rules import MAX_BYTES, MAX_PRESETS, read_house_rules
from tests.support.real_server import ROOT

CLEAN = """# Reglas de la peña
default = "late_night"
[late_night]
base = "argentina"
max_hands = 12
bonus = "last_card"
"""
LATE_NIGHT = replace(PRESETS["argentina"], max_hands=12, bonus="last_card")


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "house.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_house_rules(path)

    return read


def test_the_example_means_what_it_says():
    presets = read_house_rules(ROOT / "docs" / "house-rules.toml")
    assert presets.default == "friday"
    assert presets.by_name == PRESETS | {
        "friday": replace(PRESETS["argentina"], stake=10, max_reentries=1, joker_points=25),
        "quick": replace(PRESETS["basic"], number_cards="face", limit=50, max_hands=4),
    }


SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "notepad": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "big endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 without bom": CLEAN.encode("utf-16-le"),
    "ansi": CLEAN.encode("cp1252"),
    "end of file mark": CLEAN + "\x1a",
    "upper case": CLEAN.upper(),
    "hyphens": CLEAN.replace("_", "-"),
    "spaces in the name": CLEAN.replace("late_night", "Late Night"),
    "quoted number": CLEAN.replace("12", '" 12"'),
    "curly quotes": CLEAN.replace('= "', "= “").replace('"', "”"),
    "curly single quotes": CLEAN.replace('= "', "= ‘").replace('"', "’"),
    "full-width": CLEAN.replace("12", "１２").replace("base", "ｂａｓｅ"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_presets(read, form):
    assert read(SAVED_AS[form]) == Presets(PRESETS | {"late_night": LATE_NIGHT}, "late_night")


@pytest.mark.parametrize("name", ["peña", "пятница", unicodedata.normalize("NFD", "peña")])
def test_a_preset_may_be_named_in_any_language(read, name):
    assert read(CLEAN.replace("late_night", name)).default == unicodedata.normalize("NFC", name)


def test_a_file_may_only_choose_the_default(read):
    assert read('default = "argentina"') == Presets(PRESETS, "argentina")


def test_the_default_does_not_count_as_a_preset(read):
    most = 'default = "basic"\n' + "".join(f"[p{n}]\n" for n in range(MAX_PRESETS))
    assert len(read(most).by_name) == len(PRESETS) + MAX_PRESETS
    with pytest.raises(HostError, match=f"1 to {MAX_PRESETS} presets"):
        read(most + "[another]")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("[a]\nmax_hand = 3", "[a] there is no option 'max_hand'. Did you mean 'max_hands'?"),
        ('[a]\nace = "hihg"', "[a] ace (high, low, both) cannot be 'hihg'. Did you mean 'high'?"),
        ("[a]\nlimit = 5", "[a] 'limit' takes a whole number from 10 to 1000. It is 5."),
        ("[a]\nstake = true", "'stake' takes a whole number"),
        ('[a]\nstake = "1.000"', "It is '1.000'."),
        ('[a]\nbase = "argentine"', "Did you mean 'argentina'?"),
        ('default = "fridy"\n[friday]', "Did you mean 'friday'?"),
        ('defualt = "a"\n[a]', "Did you mean 'default'?"),
        ("default = 1", "takes a preset's name"),
        ('[a]\ndefault = "a"', "belongs at the top"),
        ("stake = 5", "Put it under a [name]."),
        ("[a]\nstake = 5\nStake = 6", "'stake' is given twice"),
        ("[basic]\nstake = 5", "a new name"),
        ("[a]\nace = both", "line 2"),
        ("[peña]".encode("cp1252"), "Save the file as UTF-8"),
        ("", "1 to 20 presets"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * (MAX_BYTES + 1), "at most 64 KiB", id="long"),
        ('[a]\n"\\u001b[2J" = 1', "there is no option"),
    ],
)
def test_a_mistake_gets_one_line_with_the_file_and_the_way_out(read, content, said):
    with pytest.raises(HostError) as raised:
        read(content)
    line = str(raised.value)
    assert "house.toml: " in line and said in line and line.isprintable()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(HostError, match=r"Cannot read .*nowhere\.toml"):
        read_house_rules(tmp_path / "nowhere.toml")


@pytest.mark.parametrize(
    ("yes", "no"),
    [('"yes"', '"No"'), ("true", "false"), ("Yes # ours", "NO"), ("True", "False"), ("1", "0")],
)
def test_yes_and_no_as_people_write_them(read, yes, no):
    ours = read(f"[ours]\njoker_swap = {yes}\njokers_touch = {no}\n").by_name["ours"]
    assert (ours.joker_swap, ours.jokers_touch) == ("yes", "no")


def test_a_contradiction_is_told_with_both_options(read):
    with pytest.raises(HostError, match=r"\[ours\] 'last_discard = required'.*'bonus = last_card'"):
        read('[ours]\nlast_discard = "required"')


def test_a_file_keeps_its_own_preset_called_sheet(read):
    presets = read('default = "sheet"\n[sheet]\nlimit = 50\n[word]\nbase = "sheet"')
    assert presets.by_name[presets.default] == replace(PRESETS["basic"], limit=50)
    assert presets.by_name["word"].turn == "sheet"
