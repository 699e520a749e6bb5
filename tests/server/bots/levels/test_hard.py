import pytest
from msgspec.structs import replace

from loba_common import Discard, view_of
from loba_server.bots import choose
from loba_server.bots.network.forecast import Forecast, Network
from loba_server.bots.network.win_chance import WinChance
from loba_server.bots.search.endings import comeback_total
from tests.support.bot_positions import ARGENTINA, BASIC, after_turn, asked, position


def test_the_network_is_weighted_sums_with_negatives_cut_off_inside():
    hidden = [[1, 2, -1], [0, -1, -1]]
    last = [[bias, 1, 5] for bias in (0, 1, 2, 3, -9)]
    assert Network([hidden, last]).forecasts([(3, 4)]) == [pytest.approx((3, 4, 5, 6, -6))]


@pytest.mark.parametrize("feeds", ["4", "8"])
def test_hard_does_not_throw_what_the_next_player_can_lay_off(feeds):
    theirs = [f"{feeds}s {feeds}h {feeds}c"]
    game = position("4d 8d Qs Qh", theirs=theirs, rival=1)
    assert choose("hard", *asked(game)) != Discard(f"{feeds}d")


def test_hard_holds_a_meld_back_when_the_whole_hand_bonus_is_near():
    game = position("2h 3h 4h 5s 5d 5c 3c 4c 2d Kd", rules=ARGENTINA)
    assert after_turn("hard", game).melds == ()
    assert after_turn("normal", game).melds != ()


def test_hard_sheds_a_dear_meld_when_a_rival_is_about_to_go_out():
    game = position(
        "Kh Ks Kd 2s 9s 9d 7c 3d 5c 6h", rules=ARGENTINA, theirs=["4s 4h 4c", "8d 9d 10d"], rival=1
    )
    assert "Kh" not in after_turn("hard", game).hands[0]


@pytest.mark.parametrize(("scores", "goes_out"), [((0, 10), True), ((10, 0), False)])
def test_in_the_last_hand_hard_waits_for_the_bonus_only_if_it_needs_it(scores, goes_out):
    game = position(
        "4d 9c",
        rules=replace(BASIC, max_hands=8),
        mine=["4s 4h 4c", "5d 6d 7d"],
        theirs=["6s 6h 6c", "Js Qs Ks"],
        pile="2c Kd Qc Jh 3s 9h 2d 8s",
        rival=2,
        hand_no=8,
        scores=scores,
    )
    assert bool(after_turn("hard", game).result) == goes_out


@pytest.mark.parametrize(("total", "prefers_safety"), [(0, False), (85, True)])
def test_near_the_limit_a_risk_is_not_worth_its_average(total, prefers_safety):
    game = position("5h", rules=ARGENTINA, scores=(total, total))
    worth = WinChance(game.rules, view_of(game, 0)).worth
    safe, bold = Forecast(0, 0.5, 12, 2, 2), Forecast(0, 0.5, 24, 12, 12)
    assert bold.margin > safe.margin
    assert (worth(safe) > worth(bold)) == prefers_safety


def test_a_comeback_is_foreseen_only_where_the_rules_offer_one():
    view = view_of(position("5h", scores=(90, 30)), 0)
    three = replace(view, scores=(90, 30, 55), out=(False,) * 3, counts=(1, 9, 9))
    assert comeback_total(BASIC, view) is None
    assert comeback_total(replace(BASIC, stake=1), view) == 0
    assert comeback_total(ARGENTINA, view) is None
    assert comeback_total(ARGENTINA, three) == 55
    assert comeback_total(ARGENTINA, replace(three, reentries=(2, 0, 0))) is None
