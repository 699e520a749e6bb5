"""What is there after a restart."""

import pytest
import trio

from loba_server.limits import DEVICES_EACH
from tests.support.club import ONE_HAND, SUDDEN_DEATH, play, to_move


async def all_back(club, peers):
    await club.restart()
    back = [await club.come_back(peer) for peer in peers]
    assert [peer.state for peer in back] == [peer.state for peer in peers]
    assert back[-1].table == peers[-1].table
    return back


async def test_a_waiting_table_is_back(club, clock):
    peers = await club.table("Ana", "Beto", bots=["hard"], hints=False, turn_seconds=20)
    await peers[1].do("entropy", commitment=peers[1].table["commitment"], value="ab")
    ana, beto = await all_back(club, peers)
    await ana.do("start")
    assert beto.state["counts"] == [9, 9, 9]


async def test_a_turn_is_back_with_its_undo(club, clock):
    peers = await club.game("Ana", "Beto")
    await play(peers, until=lambda state: state["melds"])
    await to_move(peers).do("undo")
    await to_move(peers).move()
    mover = to_move(await all_back(club, peers))
    await mover.do("undo")
    assert (mover.state["melds"], len(mover.state["hand"])) == ([], 10)


async def test_an_offer_is_back(club, clock):
    peers = await club.game("Ana", "Beto", rules=SUDDEN_DEATH | {"stake": 5})
    await play(peers, until=lambda state: state["offers"])
    peers = await all_back(club, peers)
    await peers[peers[0].state["offers"][0]].do("reenter", accept=True)
    assert peers[0].state["pot"] == 15


async def test_bots_wait_for_a_human_and_then_play_on(club, clock):
    (ana,) = await club.game("Ana", bots=["easy", "normal"], rules=ONE_HAND)
    await play([ana], until=lambda state: state["phase"] == "play" and not ana.awaited)
    await club.restart()
    await trio.sleep(1000)
    (ana,) = await all_back(club, [ana])
    await play([ana])
    (ana,) = await all_back(club, [ana])
    assert [row["games"] for row in (await ana.fetch("get_standings"))["all_time"]] == [1, 1, 1]


async def test_a_person_keeps_only_their_newest_tokens(club, clock):
    peers = []
    await club.restart(organizer_code="code")
    for number in range(DEVICES_EACH + 3):
        if number == 5:
            await club.restart()
        peers.append(await club.enter("Ana" if number % 2 else "ANA", organizer="code"))
        peers[-1].drop()
    assert club.rows("devices") == DEVICES_EACH
    for _ in range(2):
        assert await club.turned_away("Ana", token=peers[2].token) == "bad_token"
        (await club.come_back(peers[3])).drop()
        await club.restart()


async def test_the_numbers_of_tables_and_games_are_never_used_again(club, clock):
    (ana,) = await club.game("Ana", bots=["easy"])
    await ana.do("leave")
    await club.restart()
    (beto,) = await club.game("Beto", bots=["easy"])
    assert (beto.table["table"], beto.table["game"]) == (2, 2)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE tables SET setup = 'garbage' WHERE id = 1",
        "UPDATE tables SET setup = CAST(x'fffe' AS TEXT) WHERE id = 1",
        "UPDATE tables SET setup = json_set(setup, '$.host', 'nobody') WHERE id = 1",
        "UPDATE moves SET move = '{' WHERE game = 1 AND number = 2",
        "UPDATE moves SET seat = 7 WHERE game = 1 AND number = 2",
        "UPDATE moves SET seat = 1 - seat WHERE game = 1 AND number = 2",
        "UPDATE moves SET number = 40 WHERE game = 1 AND number = 3",
    ],
)
async def test_one_damaged_game_is_set_aside_and_takes_no_other_with_it(
    club, clock, caplog, damage
):
    damaged, healthy = await club.game("Ana", "Beto"), await club.game("Caro", "Dani")
    for peers in (damaged, healthy):
        await play(peers, until=lambda state: state["seq"] == 5)
    club.db.execute(damage)
    await all_back(club, healthy)
    await all_back(club, healthy)
    assert (await club.come_back(damaged[0])).table is None
    assert caplog.text.count("Table 1 is damaged") == 1
    assert (club.rows("tables"), club.rows("moves")) == (2, 8)
