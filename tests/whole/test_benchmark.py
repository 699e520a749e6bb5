"""The benchmark still runs. What it measures is never judged here."""

from tests.tools.benchmark.__main__ import measure


def test_the_load_plays_both_servers_and_the_client_answers_keys():
    rows = measure(["flat-out", "key-press"], effort=1)
    assert len(rows) == 3
    assert all(ours > 0 and other > 0 for _, ours, other in rows.values())
