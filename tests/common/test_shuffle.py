"""Stored games and checked deals are replayed from their seed: nothing pinned here may change."""

from hashlib import sha256

from loba_common import Ready, Rules, new_game, shuffle
from loba_common.shuffle import commitment_to, seed_from
from tests.support.positions import ARGENTINA, after, after_idle_turn, cards

SEED = seed_from("secret", ["ab", ""])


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
