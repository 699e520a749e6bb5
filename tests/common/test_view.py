import re

import msgspec
import pytest

from loba_common import Draw, Ready, Rules, new_game, view_of
from tests.support.positions import BASIC, after, cards, gone_out, position, put_down


@pytest.mark.parametrize("seat", [0, 1, 2, None])
def test_the_first_state_of_a_hand_shows_nobody_anothers_cards(seat):
    first, second = new_game(BASIC, 3, b"view"), after(gone_out("Kc", "Kh"), *[Ready()] * 3)
    for game in (first, second):
        sent = msgspec.json.encode(view_of(game, seat)).decode()
        shown = re.findall(r'"(\w\w?[shdc]|joker)"', sent)
        own = () if seat is None else game.hands[seat]
        # The card turned up is both the `discard` and part of the `dealt` event.
        assert sorted(shown) == sorted(own + game.discards * 2)


def test_only_the_player_sees_the_card_drawn_and_may_undo():
    game = after(position("Kc", discard="7h", phase="draw"), Draw("discard"))
    views = [view_of(game, seat) for seat in (0, 1, None)]
    assert [(v.drawn, v.can_undo) for v in views] == [("7h", True), (None, False), (None, False)]


def test_what_everyone_sees():
    game = position(
        "Kc 2s",
        "Qh",
        rules=Rules(stake=2),
        discard="3c 4c",
        stock=cards("As Ah Ad"),
        reentries=(0, 1),
    )
    view = view_of(game, None)
    assert (view.hand, view.counts, view.discard, view.stock) == ((), (2, 1), "4c", 3)
    assert (view.pot, view.reentries) == (6, (0, 1))


def test_the_result_opens_every_hand_and_one_who_is_out_holds_none():
    game = gone_out("Kc", "2h", scores=(0, 95, 0))
    view = view_of(game, 1)
    assert (view.hand, view.result.hands, view.sheet) == ((), ((), ("Kc",), ("2h",)), game.sheet)
    assert view_of(after(game, Ready(), Ready()), 1).sheet == ()


def test_the_end_of_the_game():
    view = view_of(after(position("4s 4h 4c", scores=(0, 95), drawn="4c"), put_down("4s 4h 4c")), 0)
    assert (view.phase, view.winner, view.drawn, view.can_undo) == ("game_over", 0, None, False)
