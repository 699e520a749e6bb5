"""What is there after a restart, and what happens while the disk fails."""

import pytest
import trio

from loba_server.storage.players import TOKENS_A_NAME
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


async def test_a_move_is_stored_before_anyone_hears_of_it(club, clock):
    peers = await club.game("Ana", "Beto", rules=ONE_HAND)
    watcher, stored = await club.watcher("Caro", peers[0]), []
    watcher.send = lambda _: stored.append(club.rows("moves"))
    await play(peers, until=lambda state: state["seq"] == 5)
    assert stored == [1, 2, 3, 4]


async def test_while_the_disk_fails_nothing_changes_and_nobody_is_told_that_it_did(
    club, clock, caplog
):
    playing = await club.game("Ana", "Beto")
    host, guest = await club.table("Caro", "Dani")
    idle = await club.enter("Eva")
    mover, everyone = to_move(playing), [*playing, host, guest, idle]
    attempts = [
        (mover, "draw", {"source": "stock"}),
        (playing[0], "remove", {"seat": 1}),
        (host, "start", {}),
        (host, "add_bot", {}),
        (guest, "leave", {}),
        (idle, "join", {"table": 2}),
        (idle, "create", {}),
    ]
    for peer in everyone:
        peer.heard.clear()
    club.let_disk_work(False)
    assert await club.turned_away("Fede") == "storage"
    for peer, type, fields in attempts:
        assert await peer.refusal(type, **fields) == "storage"
    assert {frame["type"] for peer in everyone for frame in peer.heard} == {"error"}
    assert caplog.text.count("Cannot write to the disk") == 1

    club.let_disk_work(True)
    await mover.do("draw", source="stock", seq=1)
    await host.do("start")
    assert host.names == ["Caro", "Dani"]


async def test_bots_wait_out_a_failing_disk(club, clock):
    (ana,) = await club.game("Ana", bots=["easy"], rules=ONE_HAND)
    await play([ana], until=lambda _: not ana.awaited)
    seq = ana.state["seq"]
    club.let_disk_work(False)
    await trio.sleep(30)
    assert ana.state["seq"] == seq
    club.let_disk_work(True)
    await trio.sleep(3)
    assert ana.state["seq"] > seq


async def test_the_winning_move_and_the_result_are_stored_together_or_not_at_all(club, clock):
    peers = await club.game("Ana", "Beto", rules=ONE_HAND)
    club.db.execute("CREATE TABLE prizes (game, host)")

    def prize(finished, record):
        yield "INSERT INTO prizes VALUES (?, ?)", (finished.game, record.names[0])

    club.store.with_result += [prize, lambda *_: club.let_disk_work(False) or ()]
    with pytest.raises(AssertionError, match="storage"):
        await play(peers)
    assert club.rows("moves") == peers[0].state["seq"] - 1
    assert club.rows("results") == club.rows("prizes") == 0
    club.store.with_result.pop()
    club.let_disk_work(True)
    await play(peers)
    await club.restart()
    assert club.rows("results") == 1
    assert club.db.execute("SELECT * FROM prizes").fetchall() == [(1, "Ana")]


async def test_a_name_keeps_only_its_newest_tokens(club, clock):
    peers = []
    for number in range(TOKENS_A_NAME + 3):
        if number == 5:
            await club.restart()
        peers.append(await club.enter("Ana" if number % 2 else "ANA"))
        peers[-1].drop()
    assert club.rows("players") == TOKENS_A_NAME
    for _ in range(2):
        assert await club.turned_away("Ana", token=peers[2].token) == "bad_token"
        (await club.come_back(peers[3])).drop()
        await club.restart()


async def test_a_token_that_takes_a_seat_as_it_is_pushed_out_is_kept(club, clock):
    peers = []
    for _ in range(TOKENS_A_NAME + 1):
        peers.append(await club.enter("Ana"))
        peers[-1].drop()
    await (await club.come_back(peers[0])).do("create")
    await club.restart()
    assert (await club.come_back(peers[0])).table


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
