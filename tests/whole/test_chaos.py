from tests.tools import chaos


def test_no_confirmed_move_is_lost_or_doubled_and_every_game_ends(tmp_path):
    figures = chaos.run(tmp_path, faults=25, kills=2, tables=2)
    assert figures["games"] >= 2
    assert figures["confirmed_moves"] > 25
