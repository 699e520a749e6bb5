import hmac

from loba_protocol.tokens import carried_over, token_hash

HASHED = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_a_token_is_kept_as_its_sha256():
    assert token_hash("abc") == HASHED


def test_an_old_token_is_carried_over_as_the_protocol_page_says():
    assert carried_over(HASHED, "ab") == hmac.new(HASHED.encode(), b"ab", "sha256").hexdigest()[:32]
