"""Where a test has `mock_clock`, time stands still, so no answer can come too late."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import trio
import trio.testing

from loba_server.bots import choose
from loba_server.bots.workers.runner import (
    HUNG_SECONDS,
    NICENESS,
    STARTING_SECONDS,
    THINKING_SECONDS,
    open_bot_runner,
)
from tests.support.bot_positions import BASIC, asked, moments, position

# The levels differ here, so the move tells which of them made it.
QUESTION = next(
    question
    for question in map(asked, moments("hard", BASIC, "bot_runner"))
    if choose("hard", *question) != choose("normal", *question)
)
OTHER_QUESTION = asked(position("5h 9s", pile="Kc", phase="draw"))
SILENT = (sys.executable, "-c", "import sys; sys.stdin.read()")
ANSWERS_ONCE = (
    "import sys; once = [worker.move_of]; "
    "worker.move_of = lambda *asked: once.pop()(*asked) if once else sys.stdin.read()"
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def workers():
    """Lists the processes started since the test began."""
    before = set(psutil.Process().children())
    return lambda: list(set(psutil.Process().children()) - before)


async def test_one_worker_starts_for_hard_alone_serves_all_and_ends(mock_clock, workers):
    async def ask(question):
        assert await bot_runner.move("hard", *question) == choose("hard", *question)

    async with open_bot_runner() as bot_runner:
        assert await bot_runner.move("normal", *QUESTION) == choose("normal", *QUESTION)
        assert not workers()
        async with trio.open_nursery() as nursery:
            for question in (QUESTION, OTHER_QUESTION) * 5:
                nursery.start_soon(ask, question)
        assert (await bot_runner.advise(*QUESTION)).move == choose("hard", *QUESTION)
        assert len(workers()) == 1
    assert not workers()


@posix_only
async def test_the_worker_has_low_priority_and_ignores_ctrl_c(mock_clock, workers):
    async with open_bot_runner() as bot_runner:
        await bot_runner.move("hard", *QUESTION)
        [worker] = workers()
        assert worker.nice() >= NICENESS
        assert os.getpgid(worker.pid) != os.getpgid(0)
        worker.send_signal(signal.SIGINT)
        assert await bot_runner.move("hard", *QUESTION) == choose("hard", *QUESTION)


async def test_normal_stands_in_for_a_dead_worker_and_a_new_one_starts(mock_clock, workers):
    async with open_bot_runner() as bot_runner:
        await bot_runner.move("hard", *QUESTION)
        workers()[0].kill()
        assert await bot_runner.move("hard", *QUESTION) == choose("normal", *QUESTION)
        assert await bot_runner.move("hard", *QUESTION) == choose("hard", *QUESTION)


@pytest.mark.parametrize("command", [("no-such-program",), (sys.executable, "-c", "print('?')")])
async def test_normal_stands_in_for_a_worker_that_does_not_work(command, mock_clock):
    async with open_bot_runner(command) as bot_runner:
        assert (await bot_runner.advise(*QUESTION)).move == choose("normal", *QUESTION)


async def test_the_host_is_told_once_that_normal_stands_in(mock_clock, caplog):
    async with open_bot_runner(("no-such-program",)) as bot_runner:
        for _ in range(3):
            await bot_runner.move("hard", *QUESTION)
    assert caplog.text.count("play as normal") == 1


async def until_the_worker_owes_an_answer(bot_runner):
    while bot_runner._asked_at is None:
        await trio.testing.wait_all_tasks_blocked()


async def test_time_runs_out_for_the_whole_queue_and_a_hung_worker_is_replaced(mock_clock, workers):
    async def ask():
        assert await bot_runner.move("hard", *QUESTION) == choose("normal", *QUESTION)

    async with open_bot_runner(SILENT) as bot_runner:
        async with trio.open_nursery() as nursery:
            for _ in range(3):
                nursery.start_soon(ask)
            await until_the_worker_owes_an_answer(bot_runner)
            mock_clock.jump(STARTING_SECONDS)
        [hung] = workers()
        mock_clock.jump(HUNG_SECONDS)
        mock_clock.autojump_threshold = 0
        await ask()
        assert hung not in workers()


def worker_after(code):
    program = f"from loba_server.bots.workers import worker; {code}; worker.main()"
    return sys.executable, "-c", program


async def test_a_worker_gets_time_to_start_and_then_no_more_than_to_think(mock_clock, tmp_path):
    async def move_after(seconds, level):
        async def ask():
            assert await bot_runner.move("hard", *QUESTION) == choose(level, *QUESTION)

        async with trio.open_nursery() as nursery:
            nursery.start_soon(ask)
            await until_the_worker_owes_an_answer(bot_runner)
            mock_clock.jump(seconds)

    async with open_bot_runner(worker_after(ANSWERS_ONCE)) as bot_runner:
        await move_after(3 * THINKING_SECONDS, "hard")
        await move_after(THINKING_SECONDS, "normal")


async def test_a_fault_in_the_coach_is_logged_once_and_hard_stays_hard(mock_clock, caplog):
    async with open_bot_runner(
        worker_after("worker.hints.explain = lambda *_, **__: 1 / 0")
    ) as runner:
        for _ in range(2):
            assert (await runner.advise(*QUESTION)).move == choose("normal", *QUESTION)
            assert await runner.move("hard", *QUESTION) == choose("hard", *QUESTION)
    assert caplog.text.count("ZeroDivisionError") == 1


async def test_why_a_worker_cannot_start_is_logged(mock_clock, caplog):
    async with open_bot_runner(worker_after("import no_such_módulo")) as bot_runner:
        assert await bot_runner.move("hard", *QUESTION) == choose("normal", *QUESTION)
    assert "No module named 'no_such_módulo'" in caplog.text


async def test_the_answer_to_a_cancelled_question_goes_to_nobody_else(mock_clock, workers):
    async with open_bot_runner() as bot_runner:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(bot_runner.move, "hard", *OTHER_QUESTION)
            await until_the_worker_owes_an_answer(bot_runner)
            nursery.cancel_scope.cancel()
        started = workers()
        assert await bot_runner.move("hard", *QUESTION) == choose("hard", *QUESTION)
        assert workers() == started


SERVER = """
import sys, trio
from loba_server.bots.workers.runner import open_bot_runner
from tests.support.bot_positions import asked, position

async def main():
    async with open_bot_runner() as bot_runner:
        await bot_runner.advise(*asked(position("5h 9s")))
        print("thought", flush=True)
        sys.stdin.read()

trio.run(main)
"""


def test_no_worker_outlives_a_killed_server():
    with subprocess.Popen(
        (sys.executable, "-c", SERVER),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[4],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    ) as server:
        assert server.stdout.readline().strip() == b"thought"
        worker = psutil.Process(server.pid).children(recursive=True)[-1]
        server.kill()
    # An orphan stays a zombie where nothing reaps it.
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
            psutil.wait_procs([worker], timeout=0.05)
        worker.kill()
        pytest.fail("the worker is still running")
