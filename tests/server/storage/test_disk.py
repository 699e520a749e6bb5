"""A disk that is slow, locked or failing holds up nothing that does not depend on it."""

import errno
import os
import sqlite3
import threading
from contextlib import closing

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from loba_protocol.club import GetStandings
from loba_server.storage import disk, journal
from loba_server.storage.database import FILE_NAME
from loba_server.storage.store import open_store
from tests.support.club import ONE_HAND, Peer, game_over, play, to_move


def other_program(club):
    return closing(sqlite3.connect(club.data / FILE_NAME, isolation_level=None))


async def test_neither_sqlite_nor_a_sync_runs_in_the_event_loop(tmp_path, monkeypatch):
    threads = {"sql": set(), "sync": set()}
    with open_store(tmp_path) as store, monkeypatch.context() as patch:
        patch.setattr(journal, "_sync", lambda _: threads["sync"].add(threading.get_ident()))
        store.disk.db.set_trace_callback(lambda _: threads["sql"].add(threading.get_ident()))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(store.disk.run)
            store.players.add("hash", "Ana")
            store.disk.write(("INSERT INTO standings VALUES (0, 'a', 'A', 1, 1, 1, 0, 0)", ()))
            store.disk.after_sync((synced := trio.Event()).set)
            await synced.wait()
            assert await store.players.name_of("other") is None
            assert len((await store.answer(GetStandings())).all_time) == 1
            nursery.cancel_scope.cancel()
        store.disk.db.set_trace_callback(None)
    assert all(used and threading.get_ident() not in used for used in threads.values())
    assert not list(tmp_path.glob("*journal*")), "a clean stop leaves it all in the database"


async def test_moves_are_synced_together_within_a_second_and_an_idle_disk_rests(club, clock):
    peers = await club.game("Ana", "Beto")
    club.disk.syncs.clear()
    moved = []
    for _ in range(30):
        await to_move(peers).move()
        moved.append(trio.current_time())
        await trio.sleep(0.11)
    await trio.sleep(100)
    assert all(any(0 <= at - move < 0.6 for at in club.disk.syncs) for move in moved)
    assert len(club.disk.syncs) == 6
    assert journal.read(club.data) == {}


async def test_only_a_token_and_a_result_wait_for_a_slow_sync(club, clock, nursery):
    ending = await club.game("Ana", "Beto", rules=ONE_HAND)
    others = await club.game("Caro", "Dani")
    late, newcomer = await club.enter("Eva"), Peer(club)
    club.disk.sync_seconds, began = 3, trio.current_time()
    nursery.start_soon(play, ending)
    await wait_all_tasks_blocked()
    nursery.start_soon(lambda: newcomer.do("hello", protocol=1, name="Fede"))
    nursery.start_soon(lambda: late.do("watch", table=ending[0].table["table"]))
    await wait_all_tasks_blocked()

    await play(others, until=lambda state: state["seq"] == 10)
    await others[0].do("ping")
    assert trio.current_time() == began
    await trio.sleep(2.9)
    assert club.rows("results") == 1
    assert not any(game_over(peer.state) for peer in ending)
    assert (late.state, newcomer.heard) == (None, [])

    await trio.sleep(3.2)
    assert all(game_over(peer.state) for peer in (*ending, late))
    assert [frame["type"] for frame in newcomer.heard] == ["welcome", "ok"]


async def test_a_replaced_client_is_told_why_though_its_messages_wait(club, clock, nursery):
    ana, beto = await club.table("Ana", "Beto")
    club.disk.sync_seconds = 3
    nursery.start_soon(beto.do, "leave")
    await wait_all_tasks_blocked()
    await club.come_back(ana)
    assert (ana.heard[-1]["reason"], ana.hung_up) == ("replaced", True)


async def test_play_goes_on_while_another_program_locks_the_database(club, clock, caplog):
    club.db.execute("PRAGMA busy_timeout = 0")
    with other_program(club) as other:
        other.execute("BEGIN EXCLUSIVE")
        ana, beto = await club.game("Ana", "Beto", rules=ONE_HAND)
        ana = await club.come_back(ana)
        assert (await ana.fetch("list_games"))["games"] == []
        await play([ana, beto])
        await trio.sleep(30)
        assert await ana.refusal("list_games") == "storage", "rather than leave the game out"
        assert caplog.text.count("database is locked") == 1
    await trio.sleep(disk.FILE_SECONDS + 1)
    with other_program(club) as other:
        assert other.execute("SELECT count(*) FROM results").fetchone() == (1,)
    assert len((await ana.fetch("list_games"))["games"]) == 1


async def test_a_reader_waits_out_a_short_lock(club, clock, nursery):
    async def unlock():
        await trio.sleep(disk.READ_PATIENCE_SECONDS - 1)
        other.rollback()

    club.db.execute("PRAGMA busy_timeout = 0")
    with other_program(club) as other:
        other.execute("BEGIN EXCLUSIVE")
        await play(peers := await club.game("Ana", "Beto", rules=ONE_HAND))
        nursery.start_soon(unlock)
        assert len((await peers[0].fetch("list_games"))["games"]) == 1


async def test_a_journal_that_cannot_be_filed_stops_growing(club, clock, monkeypatch):
    monkeypatch.setattr(disk, "JOURNAL_BYTES", 1000)
    peers = await club.game("Ana", "Beto")
    club.db.execute("PRAGMA query_only = ON")
    await play(peers, until=lambda state: state["seq"] == 20)
    await trio.sleep(disk.FILE_SECONDS + 1)
    with pytest.raises(AssertionError, match="storage"):
        await to_move(peers).move()
    club.disk.db.execute("PRAGMA query_only = OFF")
    await trio.sleep(disk.FILE_SECONDS)
    await to_move(peers).move()
    assert club.rows("moves") == 20


async def test_after_a_failed_sync_only_the_database_can_vouch(club, clock, nursery):
    peers, newcomer = await club.game("Ana", "Beto"), Peer(club)
    club.disk.sync_error = OSError(errno.EIO, os.strerror(errno.EIO))
    club.db.execute("PRAGMA query_only = ON")
    nursery.start_soon(lambda: newcomer.do("hello", protocol=1, name="Caro"))
    await trio.sleep(1)
    club.disk.sync_error = None
    await trio.sleep(10)
    assert newcomer.heard == []
    assert await to_move(peers).refusal("draw", source="stock") == "storage"
    club.disk.db.execute("PRAGMA query_only = OFF")
    await trio.sleep(1)
    assert newcomer.token
    await to_move(peers).move()


async def test_the_wal_stops_growing_behind_a_reader_and_shrinks_after_it(club, clock, monkeypatch):
    monkeypatch.setattr(disk, "WAL_BYTES", 150_000)
    club.db.execute("PRAGMA busy_timeout = 0")
    wal = club.data / f"{FILE_NAME}-wal"
    peers = await club.game("Ana", "Beto")
    with other_program(club) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM moves").fetchall()
        for _ in range(60):
            await to_move(peers).move()
            await trio.sleep(disk.FILE_SECONDS)
        assert 150_000 < wal.stat().st_size < 180_000
    await trio.sleep(3 * disk.FILE_SECONDS)
    assert wal.stat().st_size < 50_000
    assert journal.read(club.data) == {}
    assert club.rows("moves") == 60
