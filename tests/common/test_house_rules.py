"""The options beyond those in which `basic` and `argentina` differ, but for `turn`."""

import pytest

from loba_common import (
    AddSeat,
    Discard,
    Draw,
    LayOff,
    Ready,
    Rules,
    Swap,
    Undo,
    apply,
    events,
    legal_moves,
    new_game,
    view_of,
)
from loba_common.melds import kind_of, laid_off
from tests.support.positions import (
    after,
    blocked,
    cards,
    gone_out,
    meld,
    outcome,
    position,
    put_down,
)

SWAPS = Rules(joker_swap="yes")
APART = Rules(max_jokers=2, jokers_touch="no", end_joker="slides")
WILD = Rules(pierna_jokers=1)
WILD_THREE = Rules(pierna_jokers=1, pierna_suits="three")
MUST_DISCARD = Rules(last_discard="required", bonus="whole_hand")


def swapping(hand, theirs="5d joker 7d", rules=SWAPS, mine=("4s 4h 4c",), **fields):
    return position(hand, rules=rules, mine=mine, theirs=[theirs], **fields)


@pytest.mark.parametrize(
    ("before", "card", "result"),
    [
        ("5d joker 7d", "6d", "5d 6d 7d"),
        ("5d 6d joker", "7d", "5d 6d 7d"),
        ("joker 2d 3d", "Ad", "Ad 2d 3d"),
        ("Qd Kd joker", "Ad", "Qd Kd Ad"),
        ("joker joker Ad", "Kd", "joker Kd Ad"),
    ],
)
def test_a_swap_takes_the_joker_into_the_hand(before, card, result):
    rules = Rules(joker_swap="yes", ace="both", max_jokers=2)
    game = after(swapping(f"{card} 9s", before, rules), Swap(1, card))
    assert (game.melds[1], game.hands[0]) == (meld(result, 1), cards("9s joker"))
    assert game.events == (events.Swapped(0, 1, card),)


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (swapping("6d 9s", rules=Rules()), "no_swaps"),
        (swapping("6d 9s", "5h joker 7h"), "no_joker_for"),
        (swapping("6d 9s", "6s 6h joker", Rules(joker_swap="yes", pierna_jokers=1)), "swap_pierna"),
        (swapping("6d 9s", mine=(), melds=(meld("4s 4h 4c", 1),) * 2), "meld_first"),
        (swapping("8d 9s"), "card_not_held"),
        (
            swapping("9s", rules=Rules(joker_swap="yes", take="play"), discard="6d", phase="draw"),
            "draw_first",
        ),
    ],
)
def test_a_swap_is_refused(game, reason):
    assert outcome(apply, game, 0, Swap(1, "6d")) == reason


def test_a_freely_taken_discard_can_be_swapped_and_both_undone():
    start = swapping("9s Kc", discard="6d", phase="draw")
    game = after(start, Draw("discard"), Swap(1, "6d"), Undo())
    assert game.events == (events.Unswapped(0, "6d"),)
    assert (game.melds, game.hands[0]) == (start.melds, cards("9s Kc 6d"))
    assert after(game, Undo()).discards == start.discards


def test_at_a_sliding_end_the_player_chooses():
    game = swapping("7d 9s", "5d 6d joker", Rules(joker_swap="yes", end_joker="slides"))
    assert {Swap(1, "7d"), LayOff(1, "7d", "high")} <= {*legal_moves(game.rules, view_of(game, 0))}


def test_swapping_the_last_card_does_not_go_out():
    game = after(swapping("6d"), Swap(1, "6d"))
    assert game.result is None
    assert after(game, Discard("joker")).result.went_out == 0


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        (APART, "5d joker joker 8d", "jokers_touch"),
        (APART, "5d joker 7d joker", "escalera"),
        (Rules(max_jokers=2), "5d joker joker 8d", "escalera"),
        (WILD, "4s 4h joker", "pierna"),
        (WILD, "joker 4s 4h 4c 4d", "pierna"),
        (WILD, "4s 4s joker", "pierna_one_suit"),
        (WILD, "4s 4h joker joker", "pierna_second_joker"),
        (WILD_THREE, "4s 4h 4c joker", "pierna"),
        (WILD_THREE, "4s 4h 4c 4d joker", "fourth_suit"),
    ],
)
def test_jokers_in_a_meld(rules, text, expected):
    assert outcome(kind_of, rules, cards(text)) == expected


@pytest.mark.parametrize(
    ("rules", "before", "card", "end", "expected"),
    [
        (APART, "5d 6d joker", "joker", "high", "jokers_touch"),
        (APART, "5d 6d joker", "joker", None, cards("joker 5d 6d joker")),
        (APART, "joker 5d 6d joker", "7d", None, cards("joker 5d 6d 7d joker")),
        (APART, "joker Qd Kd joker", "Ad", None, "joker_stays"),
        (WILD, "4s 4h 4c", "joker", None, cards("4s 4h 4c joker")),
        (WILD, "joker 4s 4h", "4c", None, cards("joker 4s 4h 4c")),
        (WILD, "4s 4h joker", "joker", None, "jokers_full"),
        (WILD_THREE, "4s 4h joker 4c", "4d", None, "lay_off_fourth_suit"),
        (SWAPS, "5d joker 7d", "6d", None, "swap_instead"),
    ],
)
def test_jokers_and_lay_offs(rules, before, card, end, expected):
    assert outcome(laid_off, rules, meld(before), card, end) == expected


def test_no_play_may_empty_the_hand_where_a_discard_is_required():
    game = position("4s 4h 4c 4d", rules=MUST_DISCARD)
    assert outcome(apply, game, 0, put_down("4s 4h 4c 4d")) == "keep_a_discard"
    game = after(game, put_down("4s 4h 4c"))
    assert outcome(apply, game, 0, LayOff(0, "4d")) == "keep_a_discard"
    assert after(game, Discard("4d")).result.points[0] == -10


def test_the_bonus_is_worth_its_points():
    game = after(position("4s 4h 4c", rules=Rules(bonus_points=25)), put_down("4s 4h 4c"))
    assert game.scores[0] == -25


def next_hand(game):
    return after(game, *[Ready()] * len(game.waiting))


@pytest.mark.parametrize(("leader", "seat"), [("after_dealer", 1), ("winner", 0)])
def test_who_starts_the_next_hand(leader, seat):
    game = next_hand(gone_out("Kc", "Kh", rules=Rules(leader=leader)))
    assert (game.dealer, game.turn) == (0, seat)


def test_the_player_after_the_dealer_starts_where_no_winner_can():
    rules = Rules(leader="winner")
    assert next_hand(blocked("Ks", "Kc", "Kh", rules=rules)).turn == 1
    game = next_hand(gone_out("Kc", "Kh", rules=rules, scores=(120, 0, 0)))
    assert (game.out[0], game.dealer, game.turn) == (True, 1, 2)


def test_the_first_one_out_ends_the_game_without_an_offer():
    rules = Rules(ending="first_out", reentry="always")
    assert gone_out("Kc", "Kh", rules=rules, scores=(30, 90, 0)).winner is None
    game = gone_out("Kc", "Kh", rules=rules, scores=(30, 91, 0))
    assert (game.winner, game.offers) == (2, ())


def test_a_tie_after_the_first_one_out_plays_on_without_offers_or_late_seats():
    rules = Rules(ending="first_out", reentry="always")
    tied = gone_out("Kc", "Kh", rules=rules, scores=(10, 91, 0))
    assert (tied.winner, tied.waiting) == (None, (0, 2))
    assert outcome(apply, tied, 0, AddSeat()) == "no_late_seat"
    assert gone_out("", "Kh", rules=rules, scores=tied.scores, out=tied.out).winner == 0


def test_a_joker_turned_up_is_buried():
    seeds = (str(n).encode() for n in range(999))
    seed = next(s for s in seeds if new_game(Rules(), 2, s).discards == ("joker",))
    usual, game = (new_game(Rules(joker_upcard=each), 2, seed) for each in ("stays", "buried"))
    assert (game.hands, game.stock) == (usual.hands, ("joker", *usual.stock[:-1]))
    assert game.discards == usual.stock[-1:] != ("joker",)
