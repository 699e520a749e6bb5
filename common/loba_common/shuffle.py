"""Randomness that follows from a seed alone. Stored games depend on every step of it."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count
from struct import unpack

from loba_common.cards import Cards

_WORD_VALUES = 2**32


def _words(seed: bytes, purpose: str) -> Iterator[int]:
    for block in count():
        yield from unpack(">8I", sha256(seed + f"/{purpose}/{block}".encode()).digest())


def _below(bound: int, words: Iterator[int]) -> int:
    # The words of the last, incomplete round would favour small numbers.
    fair = _WORD_VALUES - _WORD_VALUES % bound
    while (word := next(words)) >= fair:
        pass
    return word % bound


def draw_lot(seed: bytes, purpose: str, bound: int) -> int:
    return _below(bound, _words(seed, purpose))


def shuffled(cards: Cards, seed: bytes, purpose: str) -> Cards:
    """Fisher-Yates, from the last card down, on a SHA-256 stream."""
    words = _words(seed, purpose)
    deck = list(cards)
    for last in range(len(deck) - 1, 0, -1):
        other = _below(last + 1, words)
        deck[last], deck[other] = deck[other], deck[last]
    return tuple(deck)


def commitment_to(secret: str) -> str:
    """What the server publishes before the first card, and can no longer go back on."""
    return sha256(secret.encode()).hexdigest()


def seed_from(secret: str, entropy: Sequence[str]) -> bytes:
    """A game's seed: the server's secret and, by seat, what each client added (or nothing)."""
    return sha256("/".join((secret, *entropy)).encode()).digest()
