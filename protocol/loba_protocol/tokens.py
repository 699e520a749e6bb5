"""What a server keeps of a token, and how it shows that it knows one."""

import hmac
from hashlib import sha256

HINT_CHARS = 16  # of a token's hash: enough to find it by, and of no use in a proof


def token_hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def token_proof(hashed_token: str, server_ip: str, port: int) -> str:
    """Lets a client pick the right token for a server whose address has changed.

    It is bound to the address that was dialled, so another machine cannot pass it on as its own.
    """
    return sha256(f"{hashed_token}/{server_ip}/{port}".encode()).hexdigest()


def fresh_proof(hashed_token: str, nonce: str, server_ip: str, port: int) -> str:
    """Like `token_proof`, but one that was overheard is of no use later."""
    return hmac.new(
        hashed_token.encode(), f"{nonce}/{server_ip}/{port}".encode(), sha256
    ).hexdigest()
