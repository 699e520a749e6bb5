"""Different names are different people, and look-alikes are not."""

import runpy
import subprocess
import sys
from itertools import combinations

import pytest

from loba_protocol.lookalikes import likeness, name_keys
from loba_protocol.text import checked_name
from tests.support.real_server import environment
from tests.support.release import FIRST


@pytest.mark.parametrize(
    ("name", "twins"),
    [
        ("Ana", ["ANA", "Аna", "Anа", "ΑΝΑ", "Aηa", "Ána", "A na", "Ana.", "Anaʼ", "ᎪNA", "ꓮꓠꓮ"]),
        ("Ana", ["Ana\u093c", "Ana\u0e48", "Ana\u20dd"]),
        ("Lola", ["L0la", "LoIa", "Lo1a", "Lo|a", "Loǀa", "Lοla", "Lօla", "Lᴏla", "LoІa"]),
        ("Alex", ["AIex", "ALEX"]),
        ("Ilia", ["ILIA", "ilia", "Іlia", "Ιlia", "İlia", "Ilıa"]),
        ("Maria Ines", ["MARÍA INÉS", "maria ines"]),
        ("Eva", ["Eνa", "Eᴠa", "Ꭼꮩa"]),
        ("Luis", ["Lυis", "Lսis", "Luіѕ", "LUIS"]),
        ("Łukasz", ["Lukasz", "ŁUKASZ", "łukasz"]),
        ("Boris", ["Вoris"]),
        ("Вера", ["ВЕРА", "вера", "Bepa"]),
        ("Май", ["МАЙ", "Маи\u0306", "Maй"]),
        ("Алёна", ["Алена"]),
        ("Зоя", ["3оя", "ЗОЯ"]),
        ("Νίκος", ["Νικος"]),
        ("أحمد", ["احمد"]),
        ("आशा", ["अाशा"]),
        ("タロ", ["夕口"]),
    ],
)
def test_the_same_person(name, twins):
    assert {twin: likeness(checked_name(twin)) for twin in twins} == dict.fromkeys(
        twins, likeness(name)
    )


@pytest.mark.parametrize(
    "pair",
    ["Ivan lvan", "Iara lara", "Lara lara", "Ilia llia", "LUIS LUlS", "McIntosh MCINTOSH", "Ян ЯН"],
)
def test_names_that_may_not_meet(pair):
    one, other = map(name_keys, pair.split())
    assert one & other


def test_different_people():
    names = """Ana Ava Ana2 Anna Аня Eva Ema Erna Борис Boris 李 王 Ilia Lila Iara Lara Ian Lan
        Mila Miia Eli Ell मीना मोना मान मन ハナ バナ パナ นิด นัด דינה דנה سامي شامي 민준 민주
        Вася Бася Оля Юля Коля Нина Инна Илья Иля Май Маи Її Іі கமலா கமலி"""
    for spelt in (names, names.upper()):
        pairs = combinations(spelt.split(), 2)
        assert [(a, b) for a, b in pairs if name_keys(a) & name_keys(b)] == []


def test_case_never_parts_a_russian_name():
    letters = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
    assert likeness(letters) == likeness(letters.upper())


def test_what_the_first_release_took_for_a_latin_letter_still_passes_for_it(unpacked):
    old = runpy.run_path(str(unpacked(FIRST) / "protocol/loba_protocol/text.py"))
    table = old["_LOOKALIKES"] | old["_SAME_SHAPE"]
    shapes = {chr(code): chr(letter) for code, letter in table.items()}
    del shapes["i"], shapes["ı"], shapes["і"], shapes["ι"], shapes["ӏ"]  # these are no `l`
    missed = [c for c in shapes if not name_keys(f"X{c}") & name_keys(f"X{shapes[c]}")]
    assert missed == []


def test_a_plain_name_loads_no_data():
    program = """import sys, loba_protocol.text as text
text.checked_name("Ana")
assert not {"wcwidth", "confusable_homoglyphs"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", program], env=environment(), check=True)
