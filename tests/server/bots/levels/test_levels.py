import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from loba_common import (
    Discard,
    Draw,
    EndTurn,
    PutDown,
    Ready,
    Reenter,
    Undo,
    apply,
    legal_moves,
    new_game,
)
from loba_server.bots import choose
from tests.support.bot_positions import (
    ARGENTINA,
    BASIC,
    LEVELS,
    after_turn,
    any_rules,
    asked,
    cards,
    moments,
    position,
    step,
)

ENDS = Discard | EndTurn


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(any_rules, st.integers(2, 5), st.integers(0, 2**32))
def test_every_level_finishes_any_turn_legally_whatever_a_human_began(rules, seats, seed):
    dice = random.Random(seed)
    game = new_game(rules, seats, str(seed).encode())
    for _ in range(40):
        if game.winner is not None:
            break
        if game.result:
            game = step(dice.choice(LEVELS), game)
            continue
        for _ in range(dice.randrange(4)):
            moves = [m for m in legal_moves(*asked(game)[:2]) if not isinstance(m, ENDS)]
            if moves and not game.result:
                game = apply(game, game.turn, dice.choice(moves))
        if not game.result:
            # `apply` refuses an illegal move.
            ended = after_turn(dice.choice(LEVELS), game)
            assert ended.result or ended.turns_played == game.turns_played + 1
            game = ended


@pytest.mark.parametrize("rules", [BASIC, ARGENTINA])
@pytest.mark.parametrize("level", LEVELS)
def test_hidden_cards_do_not_change_a_move(level, rules):
    dice = random.Random(0)
    for game in moments(level, rules, "hidden", seats=3):
        hidden, hands = list(game.stock), list(game.hands)
        rivals = [seat for seat in range(3) if seat != game.turn]
        hidden += [card for seat in rivals for card in hands[seat]]
        dice.shuffle(hidden)
        for seat in rivals:
            hands[seat] = tuple(hidden.pop() for _ in hands[seat])
        other = replace(game, hands=tuple(hands), stock=tuple(hidden), seed=b"other")
        assert other.stock != game.stock
        assert choose(level, *asked(other)) == choose(level, *asked(game))


@pytest.mark.parametrize("level", LEVELS)
def test_between_hands_a_bot_is_ready_or_comes_back(level):
    game = position("5h", phase="hand_over", waiting=(0,))
    assert choose(level, *asked(game)) == Ready()
    assert choose(level, *asked(replace(game, offers=(0,)))) == Reenter(accept=True)


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_throws_a_joker_when_it_holds_nothing_else(level):
    game = position("joker joker", mine=["4s 4h 4c"])
    assert choose(level, *asked(game)) == Discard("joker")


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_plays_on_from_a_useless_take_without_undoing_it(level):
    game = position("2s 5h 8d Jc Ks 3d 9s Qh 7c", pile="Ad", phase="draw")
    game = apply(game, 0, Draw("discard"))
    assert Undo() in legal_moves(*asked(game)[:2])
    assert isinstance(choose(level, *asked(game)), Discard)


def test_easy_melds_at_once_and_throws_its_loneliest_card():
    game = position("4s 4h 4c 7d 8d Js Qs Kh 2h Kd")
    assert choose("easy", *asked(game)) == PutDown(cards("4c 4h 4s"))
    assert after_turn("easy", game).discards[-1] == "2h"


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_the_planners_split_a_run_to_go_out_for_the_bonus(level):
    game = position("4h 5h 6h 7h 7s 7c", mine=["Ks Kh Kc"])
    assert after_turn(level, game).result.points[0] == -10


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize(("dead", "live"), [("5", "8"), ("8", "5")])
def test_the_counters_give_up_a_pair_whose_cards_are_gone(level, dead, live):
    gone = f"{dead}d {dead}d {dead}c {dead}c 2c"
    game = position("5s 5h 8s 8h", mine=["Ks Kh Kc"], pile=gone)
    assert choose(level, *asked(game)).card[0] == dead
