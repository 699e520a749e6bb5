import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from tests.support.club import ONE_HAND, play


@pytest.fixture
async def ana(club):
    """She has finished games 1, 2 and 3."""
    [ana] = peers = await club.game("Ana", bots=["easy"], rules=ONE_HAND)
    for game in range(3):
        if game:
            await ana.do("rematch")
            if ana.table["status"] == "waiting":
                await ana.do("start")
        await play(peers)
    return ana


async def a_while():
    await trio.sleep(10)
    await wait_all_tasks_blocked()


async def test_a_review_shows_its_progress_and_is_made_once(club, clock, ana):
    await ana.do("get_review", game=1)
    await a_while()
    assert [each["hand_no"] for each in ana.all("reviewing")][:2] == [0, 1]
    made = ana.last("review")
    assert (made["game"], made["players"]) == (1, ana.names)
    await club.restart()
    beto = await club.enter("Beto")
    assert await beto.fetch("get_review", game=1) == made
    assert club.bot_runner.reviewed == 0


async def test_a_stand_ins_turns_are_told_from_a_persons_and_a_bots(club, clock):
    ana, beto = await club.game("Ana", "Beto", bots=["easy"], rules=ONE_HAND)
    beto.drop()
    await play([ana])
    await ana.do("get_review", game=1)
    await a_while()
    seats = ana.last("review")["review"]["seats"]
    assert [bool(seat["stood_in"]) for seat in seats] == [False, True, False]
    assert [bool(seat["decisions"]) for seat in seats] == [True, False, True]


async def test_a_game_that_is_still_going_has_no_review(club, clock):
    [ana] = await club.game("Ana", bots=["easy"])
    assert await ana.refusal("get_review", game=ana.table["game"]) == "no_such_game"


async def test_reviews_take_turns_and_all_who_ask_for_one_share_it(club, clock, ana):
    beto, caro = await club.enter("Beto"), await club.enter("Caro")
    for peer, game in ((ana, 1), (beto, 2), (caro, 1)):
        await peer.do("get_review", game=game)
    assert [peer.last("reviewing")["ahead"] for peer in (ana, beto, caro)] == [0, 1, 0]
    await a_while()
    assert [peer.last("review")["game"] for peer in (ana, beto, caro)] == [1, 2, 1]
    assert club.bot_runner.reviewed == 2


async def test_nothing_is_reviewed_for_one_who_has_gone(club, clock, ana):
    beto = await club.enter("Beto")
    await ana.do("get_review", game=1)
    await beto.do("get_review", game=2)
    beto.drop()
    await a_while()
    assert club.bot_runner.reviewed == 1


async def test_a_failure_is_told_and_logged_and_the_next_review_is_made(
    club, clock, ana, caplog, bugs
):
    bugs.append(ChildProcessError())
    club.bot_runner.review_fault = bugs[0]
    await ana.do("get_review", game=1)
    await a_while()
    assert ana.last("error")["code"] == "internal"
    assert "Game 1 could not be reviewed" in caplog.text
    club.bot_runner.review_fault = None
    await ana.do("get_review", game=1)
    await a_while()
    assert ana.last("review")["game"] == 1


@pytest.mark.parametrize("spoil", ["review = 'nonsense'", "edition = edition - 1"])
async def test_a_damaged_or_outdated_review_is_made_again(club, clock, ana, spoil):
    for _ in range(2):
        await ana.do("get_review", game=1)
        await a_while()
        club.db.execute(f"UPDATE reviews SET {spoil}")
    first, second = ana.all("review")
    assert first == second
    assert club.db.execute("SELECT count(*) FROM reviews").fetchone() == (1,)
    assert club.bot_runner.reviewed == 2


async def test_a_trend_fills_in_behind_the_reviews_that_people_wait_for(club, clock, ana):
    beto = await club.enter("Beto")
    assert (await ana.fetch("get_accuracy", name="ana"))["pending"] == 3
    await beto.do("get_review", game=1)
    await a_while()
    grown = [[game for game, _ in each["games"]] for each in ana.all("accuracy")]
    assert grown[-1] == [1, 2, 3]
    assert grown[2] == [1, 3]
    assert (
        ana.last("accuracy")["games"][0][1] == beto.last("review")["review"]["seats"][0]["accuracy"]
    )
    assert (await beto.fetch("get_accuracy", name="Beto"))["games"] == []
