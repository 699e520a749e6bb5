"""Stored games and checked deals are replayed from their seed: nothing pinned here may change."""

from hashlib import sha256
from itertools import count

import pytest

from loba_common import Ready, Rules, new_game, shuffle
from loba_common.cards import DECK
from loba_common.shuffle import commitment_to, seed_from, shuffled
from tests.common.positions import ARGENTINA, after, after_idle_turn, cards

SEED = seed_from("secret", ["ab", ""])


def as_documented(pile, seed, purpose):
    """Written from docs/protocol.md."""
    blocks = (sha256(seed + f"/{purpose}/{n}".encode()).digest() for n in count())
    words = (int.from_bytes(block[at : at + 4]) for block in blocks for at in range(0, 32, 4))
    pile = list(pile)
    for i in reversed(range(1, len(pile))):
        j = next(word for word in words if word < 2**32 - 2**32 % (i + 1)) % (i + 1)
        pile[i], pile[j] = pile[j], pile[i]
    return tuple(pile)


@pytest.mark.parametrize("pile", [DECK, DECK[:2], DECK[:1], ()])
def test_the_method_is_the_documented_one(pile):
    assert shuffled(pile, SEED, "deal 1") == as_documented(pile, SEED, "deal 1")


def test_words_that_would_favour_small_numbers_are_skipped(monkeypatch):
    monkeypatch.setattr(shuffle, "_words", lambda *_: iter([2**32 - 1, 2**32 - 2]))
    assert shuffle.draw_lot(SEED, "dealer", 3) == 2


def test_the_commitment_and_the_seed():
    assert commitment_to("secret") == sha256(b"secret").hexdigest()
    assert sha256(b"secret/ab/").digest() == SEED


def test_the_first_deal():
    game = new_game(ARGENTINA, 2, SEED)
    assert (game.dealer, game.discards) == (1, ("7c",))
    assert game.hands == (cards("Qc Ks 5h 5d 7d 3s Qh Kc 3h"), cards("7c Jd 2s 2d Jd Ah Kd 6d 9s"))


def test_the_new_stocks_and_the_second_deal():
    game, seen = new_game(Rules(limit=1000), 5, SEED), sha256()
    while game.phase == "draw":
        game = after_idle_turn(game)
        seen.update(" ".join(game.stock).encode())
    game = after(game, *[Ready()] * 5)
    assert seen.hexdigest()[:16] == "6162a4673d1dd72a"
    assert game.hands[4] == cards("joker As Kd 4d Jc 4h Qh Qs 2s")
