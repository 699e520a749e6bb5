import pytest

from tests.support.browser import needs_browser
from tests.support.drive import NoDrive
from tests.tools.chaos.__main__ import run


def test_no_confirmed_move_is_lost_or_doubled_and_every_game_ends(tmp_path):
    figures = run(tmp_path, faults=25, kills=2, tables=2)
    assert figures["games"] >= 2
    assert figures["confirmed_moves"] > 25


def test_power_cuts_take_nothing_that_was_shown_and_alarm_nobody(tmp_path):
    try:
        figures = run(tmp_path, faults=10, kills=0, power_cuts=3, tables=2)
    except NoDrive as error:
        pytest.skip(str(error))
    assert figures["games"] >= 2


@needs_browser
def test_a_phone_plays_on_through_broken_links_and_a_dead_gateway_and_server(tmp_path):
    figures = run(tmp_path, faults=10, kills=1, gateway_kills=1, tables=0, browsers=1)
    assert figures["moves_made_on_phones"] >= 3
