"""Each name has a token file of its own, and the first release's files are not lost."""

import subprocess
import sys

from loba_client.net.tokens import Tokens
from loba_protocol.tokens import token_hash, token_proof
from tests.support.real_server import environment
from tests.support.release import FIRST

NAMES = ["Ilia", "José María", "मीना", "Вера", "Νίκος", "R2-D2 01"]
SAVE = f"""
import pathlib, sys
from loba_client.net.tokens import Tokens
for number, name in enumerate({NAMES!a}):
    Tokens(pathlib.Path(sys.argv[1]), print).save("host:7777", name, f"token {{number}}")
"""


def test_two_people_on_one_account_keep_their_own_tokens(tmp_path):
    tokens, names = Tokens(tmp_path, print), ["Ilia", "Lila", "मीना", "मोना"]
    for name in names:
        tokens.save("host:7777", name, name)
    assert [tokens.load("host:7777", name.upper()) for name in names] == names


def test_an_old_file_is_offered_for_a_name_that_is_taken_and_only_then(unpacked, tmp_path):
    release = unpacked(FIRST)
    subprocess.run([sys.executable, "-c", SAVE, tmp_path], env=environment(release), check=True)
    tokens = Tokens(tmp_path, print)
    for number, name in enumerate(NAMES):
        assert tokens.load("host:7777", name) is None
        assert tokens.proven(None, "127.0.0.1", 1) is None
        assert tokens.proven("for another address", "127.0.0.1", 1) == f"token {number}"
    assert tokens.load("host:7777", "Lila") is None
    assert tokens.load("another:7777", "Ilia") is tokens.proven("any", "127.0.0.1", 1) is None


def test_a_token_outlives_another_server_at_its_address(tmp_path):
    tokens = Tokens(tmp_path, print)
    for token in ("of the first", "of the second"):
        tokens.save("host:7777", "Ana", token)
    assert tokens.load("host:7777", "Ana") == "of the second"
    proof = token_proof(token_hash("of the first"), "10.0.0.9", 7777)
    assert tokens.proven(proof, "10.0.0.9", 7777) == "of the first"
