"""Time in which the server did not run counts against nobody."""

import math

import pytest
import trio

from loba_server import limits, running_clock
from loba_server.running_clock import RunningClock


@pytest.mark.parametrize("gap", [11, 7 * 3600])
@pytest.mark.parametrize("deadline", [None, 11, 20, math.inf])
def test_sleep_that_was_planned_counts_and_a_freeze_does_not(monkeypatch, gap, deadline):
    now = 100
    monkeypatch.setattr(running_clock, "perf_counter", lambda: now)
    clock = RunningClock()
    while clock.current_time() < 10:
        now += clock.deadline_to_sleep_time(10) + 0.1
    assert clock.current_time() == pytest.approx(now - 100) == 10.1
    if deadline:
        clock.deadline_to_sleep_time(deadline)
    now += gap
    assert clock.current_time() == pytest.approx(10.1)


@pytest.mark.parametrize("visited", [False, True])
async def test_time_without_players_adds_up_over_restarts_until_one_returns(club, clock, visited):
    ana, _ = await club.game("Ana", "Beto")
    for run in range(2):
        await club.restart()
        if visited and run:
            (await club.come_back(ana)).drop()
        await trio.sleep(limits.KEEP_GAME_SECONDS * 2 / 3)
    assert list(club.tables) == ([1] if visited else [])
    assert (await club.enter("Beto")).name == ("Beto 2" if visited else "Beto")
