from hashlib import sha256

from loba_protocol.tokens import token_hash, token_proof

HASHED = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_a_token_is_kept_as_its_sha256():
    assert token_hash("abc") == HASHED


def test_the_proof_is_bound_to_the_token_the_address_and_the_port():
    expected = sha256(f"{HASHED}/127.0.0.1/7777".encode()).hexdigest()
    assert token_proof(HASHED, "127.0.0.1", 7777) == expected
