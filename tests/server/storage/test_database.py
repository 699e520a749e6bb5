"""Nobody hears of a change before it is committed, and a failing disk only makes play wait."""

import sqlite3
import threading
from contextlib import closing

import pytest
import trio

from loba_server.config import DEFAULT_GRACE
from loba_server.storage.database import RETRY_SECONDS, STALL_SECONDS
from loba_server.storage.opening import FILE_NAME, open_for_serving
from tests.support.club import ONE_HAND, Peer, game_over, play, to_move
from tests.support.night import notices
from tests.support.tournament import TournamentRoom


@pytest.fixture(params=["full", "locked", "hanging"])
def fail(request, club):
    """A function that makes the disk fail, or with False work again."""

    async def fail(failing=True):
        match request.param:
            case "full":
                club.disk.full = failing
            case "locked":
                club.db.execute("BEGIN EXCLUSIVE" if failing else "ROLLBACK")
            case "hanging":
                club.disk.commit_seconds = 500 * failing
        while club.database.stalled and not failing:
            await trio.sleep(RETRY_SECONDS / 10)

    return fail


async def test_sqlite_never_runs_in_the_event_loop_and_syncs_each_commit(tmp_path, nursery):
    threads = set()
    with open_for_serving(tmp_path) as db:
        for connection in (db._writer, db.at_rest):
            connection.set_trace_callback(lambda _: threads.add(threading.get_ident()))
        nursery.start_soon(db.run, print)
        db.write("INSERT INTO people (name) VALUES (?)", "Ana")
        names = await db.read(lambda db: db.execute("SELECT name FROM people").fetchall())
        assert names == [("Ana",)] and threads and threading.get_ident() not in threads
        assert db._writer.execute("PRAGMA synchronous").fetchone() == (2,)


async def test_every_message_tells_only_of_what_is_committed(club, clock):
    peers = await club.game("Ana", "Beto", rules=ONE_HAND | {"stake": 5})
    watcher, stored = await club.watcher("Caro", peers[0]), []
    hear = watcher.send

    def check(data):
        hear(data)
        if watcher.heard[-1]["type"] == "state":
            stored.append(tuple(map(club.rows, ("moves", "results", "debts"))))

    watcher.send = check
    await play(peers)
    last = watcher.state["seq"] - 1
    assert stored == [*((move, 0, 0) for move in range(1, last)), (last, 1, 1)]


async def test_a_games_end_is_one_transaction_with_its_result_debts_and_points(club, clock):
    room = await TournamentRoom.opened(club, rounds=1, rules={"number_cards": "face", "stake": 5})
    await room.step("next", "next")
    club.db.execute(
        "CREATE TEMP VIEW over AS SELECT 1 FROM tournaments WHERE instr(tournament, 'finished')"
    )
    commit, seen = club.disk._commit, set()

    def watched(transaction):
        commit(transaction)
        won = game_over({"phase": club.tables[1].game.phase})
        seen.add(
            (won, *(bool(club.rows(each)) for each in ("results", "standings", "debts", "over")))
        )

    club.database._commit = club.disk._commit = watched
    await room.play(until="finished")
    assert seen == {(False,) * 5, (True,) * 5}


async def test_all_that_has_queued_up_is_one_commit_and_an_idle_disk_rests(club, clock):
    tables = [await club.game(f"A{n}", f"B{n}") for n in range(2, 9)]
    club.disk.commit_seconds, before = 0.1, club.disk.commits
    async with trio.open_nursery() as nursery:
        for peers in tables:
            nursery.start_soon(to_move(peers).move)
    await trio.sleep(100)
    assert (club.rows("moves"), club.disk.commits - before <= 2) == (7, True)


async def test_while_the_disk_fails_play_waits_everyone_knows_why_and_it_goes_on(
    club, clock, caplog, fail
):
    playing = await club.game("Ana", "Beto")
    host, guest = await club.table("Caro", "Dani")
    mover, everyone = to_move(playing), [*playing, host, guest]
    for peer in everyone:
        peer.heard.clear()
    await fail()
    assert await mover.refusal("draw", source="stock") == "no answer yet"
    assert trio.current_time() <= STALL_SECONDS
    assert await club.turned_away("Fede") == await host.refusal("start") == "storage"
    await mover.do("ping")
    await guest.do("chat", text="what now?")
    await trio.sleep(100)
    assert [notices(peer) for peer in everyone] == [["disk_stalled"]] * 4
    assert not any(peer.all("state") or peer.all("table") or peer.hung_up for peer in everyone)
    assert (host.last("chat")["text"], caplog.text.count("Cannot write")) == ("what now?", 1)

    await fail(False)
    assert [peer.state["seq"] for peer in playing] == [2, 2]
    assert [notices(peer)[-1] for peer in everyone] == ["disk_back"] * 4
    await host.do("start")


async def test_a_stall_uses_up_nobodys_turn_or_grace_and_bots_play_on(club, clock, fail):
    (ana,) = await club.game("Ana", bots=["easy"], rules=ONE_HAND)
    timed = await club.game("Beto", "Caro", turn_seconds=30)
    with_one_away = await club.game("Dani", "Eva")
    to_move(with_one_away).drop()
    await play([ana], until=lambda _: ana.awaited)
    await play([ana], until=lambda _: not ana.awaited)
    await fail()
    await trio.sleep(5 * DEFAULT_GRACE)
    seq = ana.state["seq"]
    await fail(False)
    await trio.sleep(20)
    assert [club.tables[number].game.seq for number in (2, 3)] == [1, 1]
    assert (ana.state["seq"] > seq + 1, timed[0].last("clock")["seconds"]) == (True, 30)


async def test_a_stall_uses_up_none_of_a_rounds_time(club, clock, fail):
    room = await TournamentRoom.opened(club, minutes=1)
    await room.step("next", "next")
    await fail()
    await trio.sleep(300)
    await fail(False)
    await club.synced()
    assert (room.news["time_up"], room.news["seconds"] > 40) == (False, True)


async def test_what_was_never_committed_was_never_told(club, clock):
    peers, newcomer = await club.game("Ana", "Beto"), Peer(club)
    club.disk.full = True
    async with trio.open_nursery() as nursery:
        nursery.start_soon(lambda: to_move(peers).ask("draw", source="stock"))
        nursery.start_soon(lambda: newcomer.ask("hello", protocol=1, name="Caro"))
    await club.restart()
    assert (await club.come_back(peers[0])).state == peers[0].state
    assert (newcomer.all("welcome"), club.rows("people")) == ([], 2)


async def test_a_replaced_link_can_do_no_more_while_its_goodbye_waits(club, clock, nursery):
    peers = await club.game("Ana", "Beto")
    old = to_move(peers)
    club.disk.commit_seconds = 1
    nursery.start_soon(club.come_back, old)
    await trio.sleep(0.5)
    await old.ask("draw", source="stock")
    await trio.sleep(1)
    assert (old.heard[-1]["reason"], old.hung_up, club.tables[1].game.seq) == ("replaced", True, 1)


async def test_a_reader_holds_nothing_up(club, clock):
    with closing(sqlite3.connect(club.data / FILE_NAME, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM moves").fetchall()
        await play(peers := await club.game("Ana", "Beto", rules=ONE_HAND))
        assert len((await peers[0].fetch("list_games"))["games"]) == 1


async def test_a_change_that_cannot_be_stored_is_not_told_and_ends_the_writer(tmp_path):
    told = []
    with open_for_serving(tmp_path) as db:
        db.write("INSERT INTO people (name) VALUES ('Ana')")
        db.write("INSERT INTO people (name) VALUES (NULL)")
        db.after_commit(told.append, "stored")
        with pytest.RaisesGroup(sqlite3.IntegrityError):
            await db.run(print)
        assert (told, db.at_rest.execute("SELECT * FROM people").fetchall()) == ([], [])
