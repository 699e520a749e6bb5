import time

import pytest

from tests.support.club import ONE_HAND, play

HOUR, DAY, YEAR = 3600, 24 * 3600, 365 * 24 * 3600

# When each game ends, and the evening that it belongs to.
NIGHTS = {
    "a long night": [(0, 1), (7 * HOUR, 1), (14 * HOUR, 1), (22 * HOUR, 2)],
    "a year ahead": [
        (0, 1),
        (YEAR, 2),
        (HOUR, 1),
        (7 * DAY, 3),
        (14 * DAY, 4),
        (YEAR + 9 * HOUR, 5),
    ],
    "a year behind": [(0, 1), (-YEAR, 2), (HOUR, 1), (DAY, 3)],
    "set back an hour": [(0, 1), (-HOUR, 1), (DAY, 2)],
    "set back for good": [(0, 1), (-YEAR, 2), (HOUR - YEAR, 2), (DAY - YEAR, 3)],
    "the wrong date comes true": [(YEAR, 1), (0, 2), (DAY, 3), (2 * DAY, 4), (YEAR, 5)],
}


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("how", NIGHTS)
async def test_a_wrong_date_merges_no_evenings(club, clock, monkeypatch, how, restarts):
    evenings = []
    for number, (at, evening) in enumerate(NIGHTS[how]):
        monkeypatch.setattr(time, "time", lambda at=at: 2e9 + at)
        if restarts:
            await club.restart()
        peers = await club.game(f"A{'x' * number}", f"B{'x' * number}", rules=ONE_HAND)
        await play(peers)
        evenings.append(evening)
        tonight = (await peers[0].fetch("get_standings"))["tonight"]
        assert len(tonight) == 2 * evenings.count(evening)
    assert [
        row[0] for row in club.db.execute("SELECT evening FROM results ORDER BY game")
    ] == evenings
