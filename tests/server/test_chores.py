import trio

from loba_server.chores import RETRY_SECONDS, Chores


async def test_a_chore_that_fails_is_logged_and_started_again(clock, nursery, bugs):
    runs = []

    async def chore(name):
        runs.append(name)
        if len(runs) == 1:
            bugs.append(RuntimeError("an adapter has changed"))
            raise bugs[0]

    Chores(nursery).start(chore, "look")
    await trio.sleep(10 * RETRY_SECONDS)
    assert runs == ["look", "look"]
