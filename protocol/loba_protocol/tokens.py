"""What a server keeps of a token, and what becomes of one from before TLS."""

import hmac
from hashlib import sha256

MOST_OLD_TOKENS = 60  # in one hello


def token_hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def carried_over(hashed_token: str, server_key: str) -> str:
    """Nobody noted which key an old token is for. So each server is offered a token made from it
    and that server's key, which is of no use at any other.
    """
    return hmac.new(hashed_token.encode(), server_key.encode(), sha256).hexdigest()[:32]
