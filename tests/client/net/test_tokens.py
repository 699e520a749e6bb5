"""Each name has a token file of its own, and the files of earlier releases are not lost."""

import subprocess
import sys

from loba_client.net.tokens import Tokens
from loba_protocol.tokens import carried_over, token_hash
from tests.support.real_server import environment

NAMES = ["Ilia", "José María", "मीना", "Вера", "Νίκος", "R2-D2 01"]
SAVE = f"""
import pathlib, sys
from loba_client.net.tokens import Tokens
for number, name in enumerate({NAMES!a}):
    Tokens(pathlib.Path(sys.argv[1]), print).save("host:7777", name, f"token {{number}}")
"""


def test_each_name_and_each_key_has_its_own_token(tmp_path):
    tokens, names = Tokens(tmp_path, print), ["Ilia", "Lila", "मीना", "मोना"]
    for name in names:
        tokens.save("ours", name, name)
    assert [tokens.load("ours", name.upper()) for name in names] == names
    assert (tokens.load("another", "Ilia"), tokens.old_ones("another")) == (None, ())


def test_signing_out_forgets_a_token_under_every_name(tmp_path):
    tokens = Tokens(tmp_path, print, "/data")
    for name, token in (("Ana", "hers"), ("Ana 2", "hers"), ("Beto", "his")):
        tokens.save("ours", name, token)
    tokens.forget("ours", "hers")
    assert [tokens.load("ours", name) for name in ("Ana", "Ana 2", "Beto")] == [None, None, "his"]


def test_a_releases_files_are_offered_only_in_the_form_for_one_key(release, tmp_path):
    command = [sys.executable, "-c", SAVE, tmp_path / "tokens"]
    subprocess.run(command, env=environment(release), check=True)
    tokens, hashes = Tokens(tmp_path, print), [token_hash(f"token {n}") for n in range(len(NAMES))]
    assert {tokens.load("host:7777", name) for name in NAMES} == {None}
    assert set(tokens.old_ones("ours")) == {carried_over(each, "ours") for each in hashes}
    assert not set(tokens.old_ones("ours")) & set(tokens.old_ones("another"))
