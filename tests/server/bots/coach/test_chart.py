import pytest
from msgspec.structs import replace

from loba_server.bots.coach.chart import ChanceChart
from loba_server.bots.network.forecast import Forecast
from tests.support.bot_positions import BASIC, position

AVERAGE_HAND = Forecast(bonus=0.26, plain=0.24, gain=1.85, loss=4.45, points=1.85)
FEW_BONUSES = Forecast(bonus=0.1, plain=0.4, gain=1.85, loss=2.85, points=1.85)


def leaders_chance(lead, *forecasts, **options):
    """In the last hand, once the seats in turn have made these forecasts."""
    rules = replace(BASIC, max_hands=4, **options)
    game = position("2h 5d", rules=rules, hand_no=4, scores=(0, lead))
    chart = ChanceChart(rules, 2)
    chart.deal(game)
    for seat, forecast in enumerate(forecasts):
        chart.follow(replace(game, turn=seat), forecast)
    return chart.moments[-1][1][0]


@pytest.mark.parametrize("forecast", [AVERAGE_HAND, FEW_BONUSES])
def test_a_lead_of_ten_in_the_last_hand_counts_ties_and_a_trailer_who_plays_for_the_bonus(forecast):
    nothing_left, ten_left, tie = 0.73, 0.2, 0.5
    if_the_other_goes_out = 0.9 * nothing_left * tie + 0.1 * (nothing_left + ten_left * tie)
    chance = 0.5 + 0.5 * if_the_other_goes_out
    assert leaders_chance(10, forecast, forecast) == pytest.approx(chance, abs=0.01)


def test_no_lead_is_even_and_three_tens_are_all_but_safe():
    assert leaders_chance(0, AVERAGE_HAND, AVERAGE_HAND) == pytest.approx(0.5)
    assert leaders_chance(30, AVERAGE_HAND, AVERAGE_HAND) > 0.97


def test_a_lead_is_worth_less_the_bigger_the_bonus():
    assert leaders_chance(20) > leaders_chance(20, bonus_points=20) + 0.1
    assert leaders_chance(20, bonus="none") > leaders_chance(20)
