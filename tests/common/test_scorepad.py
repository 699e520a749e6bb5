"""A game that is written down comes out as it would if it were dealt."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from loba_common import PRESETS, Ready, Reenter, Rules, apply, new_game, with_options
from loba_common.events import Joined, Reentered
from loba_common.refusal import Refusal
from loba_common.scorepad import Written, WrittenHand, finished, game_of, written_of
from loba_common.scoring import end_hand, hand_points
from loba_common.table_moves import add_seat, has_room, stop
from loba_server.tables.setup import Chair
from loba_server.tables.stakes import stakes_of
from tests.support.random_games import any_game, any_rules, play, some_games

NAMES = ("Ana", "Beto", "Caro", "Dani", "Eva")


def watched(rules, seats, games):
    """What somebody who sits by with a pencil writes down."""
    hands = []
    for game in games:
        if len(game.sheet) > len(hands):
            out, row = game.result.went_out, game.sheet[-1].points
            left = (
                None if points is None else hand_points(rules, cards)
                for points, cards in zip(row, game.result.hands, strict=True)
            )
            hands.append(WrittenHand(tuple(left), out, out is not None and row[out] < 0))
        came_in = (each.seat for each in game.events if isinstance(each, Reentered | Joined))
        for seat in came_in:
            hands[-1] = replace(hands[-1], came_in=(*hands[-1].came_in, seat))
    return Written(rules, seats, tuple(hands))


def summed_up(game):
    chairs = [Chair(seat + 1) for seat in range(len(game.scores))]
    return game.sheet, game.scores, game.reentries, game.winners, stakes_of(chairs, game)


def check(rules, seats, games):
    dealt = games[-1] if games[-1].winner is not None else stop(games[-1])
    names = NAMES[: len(dealt.scores)]
    assert summed_up(finished(game_of(watched(rules, seats, games), names))) == summed_up(dealt)
    return dealt, names


@some_games
@given(any_game)
def test_the_hands_of_a_played_game_give_the_same_sheet_and_chips(setup):
    games = [game for *_, game in play(*setup, most_moves=2000)]
    while games and games[-1].winner is None and (games[-1].result or not games[-1].sheet):
        games.pop()  # a stop is taken during a hand, when every offer has been answered
    if games:
        check(*setup[:2], games)


def cut_short(rules, seats, seed):
    """Each hand ends at its deal, so that many games with re-entries and latecomers are quick."""
    chance, games = Random(seed), [new_game(rules, seats, seed)]
    while (game := games[-1]).winner is None and (game.result or game.hand_no < 9):
        if not game.result:
            out = chance.choice([None, *game.seats_in])
            kept = (() if s == out else h[: chance.randint(1, 3)] for s, h in enumerate(game.hands))
            game = replace(game, hands=tuple(kept), events=())
            game = end_hand(game, out, by_play=chance.random() < 0.5)
        elif chance.random() < 0.1 and has_room(rules, game.scores, game.hand_no):
            game = add_seat(game)
        else:
            seat = chance.choice(game.awaited)
            game = apply(
                game, seat, Reenter(chance.random() < 0.7) if seat in game.offers else Ready()
            )
        games.append(game)
    return games


@settings(some_games, max_examples=300)
@given(any_rules, st.integers(2, 5), st.binary(min_size=4, max_size=4))
def test_so_do_re_entries_and_latecomers_under_any_options(rules, seats, seed):
    dealt, names = check(rules, seats, cut_short(rules, seats, seed))
    # A correction starts from the stored sheet, and with nothing changed must change nothing.
    again = written_of(rules, dealt.sheet, dealt.reentries)
    assert summed_up(finished(game_of(again, names))) == summed_up(dealt)


def sheet(*hands):
    return Written(Rules(limit=50), 3, tuple(map(WrittenHand, hands)))


@pytest.mark.parametrize(
    ("hands", "reason", "data"),
    [
        ([(0, 60, 5), (0, 5, 5)], "pad_was_out", {"name": "Beto", "n": 2}),
        ([(0, 6, 5), (0, None, 5)], "pad_no_points", {"name": "Beto", "n": 2}),
        ([(0, 60, 60), (0, 5, 5)], "pad_over", {"n": 1}),
    ],
)
def test_a_correction_that_what_follows_cannot_bear_says_why(hands, reason, data):
    with pytest.raises(Refusal) as refused:
        game_of(sheet(*hands), NAMES[:3])
    assert (refused.value.reason, refused.value.data) == (reason, data)


def three(*hands):
    rules = with_options(PRESETS["argentina"], {"stake": 10})
    return game_of(Written(rules, 3, hands), ("Ana", "Beto", "Caro"))


def test_an_offer_that_was_passed_over_does_not_come_back_at_the_end():
    game = three(WrittenHand((0, 10, 120), 0), WrittenHand((0, 120), 0, came_in=(2,)))
    assert (game.winner, game.offers, game.pot) == (0, (), 30)


def test_a_correction_may_move_a_reentry_to_another_hand():
    later = WrittenHand((0, 55, 1), 0), WrittenHand((0, 20, 1), 0, came_in=(1,))
    assert three(WrittenHand((0, 40, 1), 0), *later).scores == (0, 3, 3)
    moved = three(WrittenHand((0, 50, 1), 0), *later)
    assert (moved.scores, moved.reentries) == ((0, 22, 3), (0, 1, 0))
