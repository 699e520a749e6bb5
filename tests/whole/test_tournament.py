from tests.tools import tournament


def test_a_tournament_outlives_kills_and_its_standings_match_a_recount(tmp_path):
    figures = tournament.run(tmp_path, players=9, kills=3, rounds=2, hands=1)
    counts = [figures[what] for what in ("players", "latecomers", "withdrawals", "games", "kills")]
    assert counts == [9, 1, 1, 5, 3]
