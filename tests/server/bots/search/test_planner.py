import random

import pytest
from msgspec.structs import replace

from loba_common import Draw, apply, view_of
from loba_common.cards import DECK, JOKER, RANK, SUIT, without
from loba_common.plays import legal_plays, melds_in
from loba_common.rules import OPTIONS
from loba_server.bots.search.planner import plans
from tests.support.bot_positions import BASIC, after_turn, position

MELD_OPTIONS = ("ace", "min_escalera", "max_jokers", "end_joker", "pierna_suits", "take")
HOUSE_OPTIONS = (*MELD_OPTIONS, "joker_swap", "jokers_touch", "pierna_jokers", "last_discard")


def crowded_position(seed, options):
    """Few ranks and suits, so that melds and lay-offs compete for the cards."""
    dice = random.Random(seed)
    values = {name: dice.choice(OPTIONS[name]) for name in options}
    bonus = "none" if values.get("last_discard") == "required" else "last_card"
    rules = replace(BASIC, **values, bonus=bonus)
    ranks = dice.choice((range(1, 9), range(4, 12), (1, 7, 8, 9, 10, 11, 12, 13)))
    pool = [c for c in DECK if c == JOKER or RANK[c] in ranks[:2] or SUIT[c] == "h"]
    pool = tuple(card for card in pool if card == JOKER or RANK[card] in ranks)
    table = []
    for _ in range(dice.randint(1, 2)):
        meld = dice.choice([meld for meld in melds_in(rules, pool) if len(meld) <= 4])
        table.append(" ".join(meld))
        pool = without(pool, meld)
    top, *hand = dice.sample(pool, dice.randint(3, 7))
    mine = dice.randint(0, 1)
    return position(
        " ".join(hand),
        rules=rules,
        mine=table[:mine],
        theirs=table[mine:],
        pile=top,
        phase=dice.choice(("draw", "play")),
    )


def hands_left_by_brute_force(game):
    if game.phase == "draw" and game.rules.take == "free":
        game = apply(game, 0, Draw("discard"))
    seen, hands, todo = set(), set(), [game]
    while todo:
        game = todo.pop()
        hand = tuple(sorted(game.hands[0]))
        if (state := (hand, game.phase, tuple(sorted(m.cards for m in game.melds)))) not in seen:
            seen.add(state)
            if game.phase != "draw":
                hands.add(hand)
            todo += (apply(game, 0, play) for play in legal_plays(game.rules, view_of(game, 0)))
    return hands


@pytest.mark.parametrize("batch", range(6))
def test_the_plans_are_those_of_brute_force_and_normal_never_misses_a_way_out(batch):
    ways_out = 0
    for seed in range(100):
        game = crowded_position(f"{batch} {seed}", MELD_OPTIONS if batch < 3 else HOUSE_OPTIONS)
        possible = hands_left_by_brute_force(game)
        assert {tuple(sorted(p.hand)) for p in plans(game.rules, view_of(game, 0))} == possible
        if any(len(hand) <= 1 for hand in possible):
            ways_out += 1
            result = after_turn("normal", game).result
            assert result.went_out == 0
            assert (result.points[0] < 0) == (() in possible)
    assert ways_out >= 5


def test_twins_make_the_same_meld_twice():
    game = position("4h 5h 6h 4h 5h 6h")
    assert plans(game.rules, view_of(game, 0))[0].hand == ()
