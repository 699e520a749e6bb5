"""What holds at every step of any game."""

import pickle
from collections import Counter
from random import Random

from hypothesis import given
from msgspec.structs import replace

from loba_common import (
    Discard,
    Draw,
    EndTurn,
    LayOff,
    MoveTop,
    PutDown,
    Ready,
    Reenter,
    Rules,
    Undo,
    apply,
    legal_moves,
    new_game,
    view_of,
)
from loba_common.cards import DECK
from loba_common.melds import kind_of
from loba_common.scoring import shares
from tests.support.positions import outcome
from tests.support.random_games import any_game, play, some_games


@some_games
@given(any_game)
def test_all_108_cards_are_there_and_every_meld_is_valid(setup):
    for *_, game in play(*setup):
        piles = (*game.hands, *(meld.cards for meld in game.melds), game.stock, game.discards)
        assert sorted(card for pile in piles for card in pile) == sorted(DECK)
        assert all(kind_of(game.rules, meld.cards) == meld.kind for meld in game.melds)


@some_games
@given(any_game)
def test_the_same_seed_and_moves_give_the_same_game(setup):
    game = new_game(*setup)
    for seq, (_, seat, move, expected) in enumerate(play(*setup), 2):
        game = apply(game, seat, move)
        assert (game, game.seq) == (expected, seq)


@some_games
@given(any_game)
def test_every_listed_move_is_accepted_and_undo_restores_exactly(setup):
    for game, seat, *_ in play(*setup):
        for move in legal_moves(game.rules, view_of(game, seat)):
            moved = apply(game, seat, move)
            assert moved.seq == game.seq + 1
            final = move in (Draw("stock"), Undo()) or isinstance(move, MoveTop)
            if moved.phase == "play" and not final:
                undone = apply(moved, seat, Undo())
                assert replace(undone, seq=game.seq, events=game.events, log=game.log) == game


@some_games
@given(any_game)
def test_a_refused_move_changes_nothing(setup):
    chance = Random(0)
    for game, *_ in play(*setup)[::5]:
        copy = pickle.loads(pickle.dumps(game))
        seat = chance.choice([*game.awaited, chance.randrange(len(game.hands))])
        listed = legal_moves(game.rules, view_of(game, seat))
        card = chance.choice(DECK)
        simple = [Draw("stock"), Draw("discard"), Discard(card), Undo(), Ready(), Reenter(True)]
        for move in (*simple, MoveTop("bottom"), EndTurn()):
            assert isinstance(outcome(apply, game, seat, move), str) == (move not in listed)
        for take in (False, True):
            assert isinstance(outcome(apply, game, seat, PutDown((card,) * 3, take)), str)
            assert isinstance(
                outcome(apply, game, seat, LayOff(len(game.melds), card, None, take)), str
            )
        assert game == copy


def with_other_secrets(game, seat):
    """The game with every card that the seat may not know swapped for one that does not exist."""
    hands = tuple(h if s == seat else ("?",) * len(h) for s, h in enumerate(game.hands))
    drawn = game.drawn if seat == game.turn else "?"
    return replace(game, hands=hands, stock=("?",) * len(game.stock), drawn=drawn, seed=b"?")


@some_games
@given(any_game)
def test_a_view_holds_no_hidden_card(setup):
    for before, _, _, game in play(*setup):
        for seat in (*range(len(game.hands)), None):
            assert view_of(with_other_secrets(game, seat), seat) == view_of(game, seat)
        assert (game.result is None) == (game.phase in ("draw", "play"))
        face_up = {
            card
            for state in (before, game)
            for pile in (state.discards[-1:], *(meld.cards for meld in state.melds))
            for card in pile
        }
        for event in game.events:
            values = [getattr(event, field) for field in event.__struct_fields__]
            told = {v for each in values for v in (each if isinstance(each, tuple) else [each])}
            assert told & set(DECK) <= face_up


def test_random_play_reaches_every_kind_of_event_and_chips_sum_to_zero():
    rules, kinds, chips = Rules(limit=10, stake=3, max_reentries=1), Counter(), []
    for seed in range(6):
        steps = play(rules, 3, bytes([seed]))
        kinds.update(type(event).__name__ for *_, game in steps for event in game.events)
        chips += [sum(shares(g.pot, g.winners).values()) - g.pot for *_, g in steps if g.winners]
    assert {"Took", "LaidOff", "Undid", "WentOut", "Reentered", "Declined", "Won"} <= set(kinds)
    assert set(chips) == {0}


@some_games
@given(any_game)
def test_the_log_holds_the_hand_and_the_sheet_the_game(setup):
    for before, _, _, game in play(*setup):
        if game.hand_no == before.hand_no:
            assert game.log == before.log + game.events
        assert len(game.sheet) == game.hand_no - (game.result is None)
        assert (game.drawn is not None) == (game.phase == "play" and game.rules.turn == "draw")


@some_games
@given(any_game)
def test_whoever_is_awaited_has_a_move_that_is_no_undo_and_the_game_ends(setup):
    rules, seats, seed = setup
    steps = play(replace(rules, max_hands=1), seats, seed, most_moves=20_000)
    for game, seat, *_ in steps:
        assert set(legal_moves(game.rules, view_of(game, seat))) - {Undo()}
    assert steps[-1][-1].winner is not None
