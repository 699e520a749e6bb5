"""Real sockets, on a clock that moves only when it is told to."""

import gc
import socket
import struct

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from loba_protocol.framing import encode
from loba_protocol.limits import CLIENT_FRAME_BYTES, CLIENT_FRAME_ITEMS, NESTING, SILENCE_SECONDS
from loba_server import limits
from loba_server.lobby.router import Router
from loba_server.net.connection import Connection
from loba_server.net.listener import Listener, listen
from loba_server.net.server_key import stored_key
from loba_server.people.user import User
from tests.support.club import open_club
from tests.support.wire import Wire, guest, two_at_a_game

CAPACITY = 5


@pytest.fixture
async def club(tmp_path):
    async with open_club(tmp_path / "data") as club:
        yield club


@pytest.fixture
async def port(club):
    with listen("127.0.0.1", 0)[0] as sock:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)  # so that a backlog soon builds
        async with trio.open_nursery() as nursery:
            nursery.start_soon(
                Listener(
                    club.server.new_router, None, CAPACITY, stored_key(club.data).context
                ).accept_from,
                sock,
            )
            yield sock.getsockname()[1]
            nursery.cancel_scope.cancel()


async def until(condition):
    for _ in range(2000):
        await wait_all_tasks_blocked(0.005)
        if condition():
            return
    raise AssertionError("it never came to pass")


def ping_of(size):
    return encode({"type": "ping", "id": 1, "pad": "x" * (size - 22)})


def nested(depth):
    return [nested(depth - 1)] if depth > 1 else []


async def test_frames_may_come_split_or_run_together(port, mock_clock):
    ana = await guest(port, "Ana")
    data = b"".join(encode({"type": "ping", "id": number}) for number in range(10, 14))
    for piece in (data[:2], data[2:9], data[9:]):
        await ana.stream.send_all(piece)
        await wait_all_tasks_blocked()
    assert [(await ana.receive())["id"] for _ in range(4)] == [10, 11, 12, 13]


async def test_a_frame_at_every_limit_is_answered(port, mock_clock):
    ana = await guest(port, "Ana")
    await ana.do("ping", deep=nested(NESTING - 1), long=[0] * CLIENT_FRAME_ITEMS)
    assert len(ping_of(CLIENT_FRAME_BYTES)) == 4 + CLIENT_FRAME_BYTES
    await ana.stream.send_all(ping_of(CLIENT_FRAME_BYTES))
    assert await ana.receive() == {"type": "ok", "id": 1}


BAD_FRAMES = {
    "long": (ping_of(CLIENT_FRAME_BYTES + 1), "frame_too_long"),
    "text": (b"GET / HTTP/1.1\r\n\r\n", "frame_too_long"),
    "empty": (b"\0\0\0\0", "not_a_map"),
    "deep": (encode({"type": "ping", "a": nested(NESTING)}), "too_deep"),
    "wide": (encode({"type": "ping", "a": [0] * (CLIENT_FRAME_ITEMS + 1)}), "not_a_map"),
}


@pytest.mark.parametrize("kind", BAD_FRAMES)
async def test_a_bad_frame_is_hung_up_on_and_the_seat_is_kept(port, mock_clock, kind):
    data, reason = BAD_FRAMES[kind]
    mover, other = await two_at_a_game(port)
    await other.stream.send_all(data)
    assert await other.last_words() == reason
    await mover.do("draw", source="stock")
    back = await guest(port, "Anyone", token=other.last("welcome")["token"])
    assert back.last("state")["seq"] == 2


async def test_hello_has_a_deadline_that_other_frames_do_not_stretch(port, mock_clock):
    dawdler = await Wire.to(port)
    await dawdler.ask("ping")
    mock_clock.jump(limits.HELLO_SECONDS - 0.1)
    assert (await dawdler.ask("ping"))["reason"] == "hello_first"
    mock_clock.jump(0.2)
    await wait_all_tasks_blocked()
    assert await dawdler.last_words() == "hello_late"


async def test_a_silent_link_is_found_and_a_pinging_one_is_kept(port, mock_clock):
    pinging, silent = await two_at_a_game(port)
    for seconds, connected in (SILENCE_SECONDS - 0.1, 2), (0.2, 1):
        mock_clock.jump(seconds)
        await wait_all_tasks_blocked()
        await pinging.do("ping")
        assert sum(each["connected"] for each in pinging.last("table")["players"]) == connected
    assert await silent.last_words() is None


async def test_one_connection_too_many_is_told_so_until_another_goes(club, port, mock_clock):
    guests = [await guest(port, f"P{number}") for number in range(2, 2 + CAPACITY)]
    extra = await Wire.to(port)
    assert await extra.last_words() == "too_many_connections"
    await guests[0].stream.aclose()
    await until(lambda: len(club.online) < CAPACITY)
    await guest(port, "Late")


async def test_a_client_that_never_reads_stalls_nobody(club, port, mock_clock):
    mover, _ = await two_at_a_game(port)
    deaf = await (await Wire.to(port, small_window=True)).hello("Deaf")
    await deaf.do("watch", table=1)
    line = club.user("deaf").outbox.link
    for _ in range(limits.BACKLOG_BYTES // 1024 - 1):
        line.send(bytes(1024))
    await mover.do("draw", source="stock")
    assert mover.last("table")["watchers"] == ["Deaf"]

    for _ in range(200):
        line.send(bytes(1024))
    await wait_all_tasks_blocked()
    await mover.do("discard", card=min(mover.last("state")["hand"]))
    assert mover.last("table")["watchers"] == []


async def test_a_slow_reader_gets_everything_in_order(club, port, mock_clock):
    slow = await (await Wire.to(port, small_window=True)).hello("Ana")
    line = club.user("ana").outbox.link
    for number in range(200):
        line.send(encode({"type": "ok", "id": number, "pad": "x" * 500}))
        if number % 50 == 0:
            await slow.receive()
    while slow.heard[-1].get("id") != 199:
        await slow.receive()
    assert [frame["id"] for frame in slow.heard if "pad" in frame] == list(range(200))


async def test_a_flood_from_one_client_does_not_put_another_behind_it(
    port, mock_clock, monkeypatch
):
    loud, quiet = await guest(port, "Loud"), await guest(port, "Quiet")
    order, answer = [], Router.answer

    async def noting(self, frame):
        order.append(self.user.name)
        await answer(self, frame)

    monkeypatch.setattr(Router, "answer", noting)
    await loud.stream.send_all(encode({"type": "ping"}) * 250)
    await quiet.do("ping")
    assert order.index("Quiet") < 50


async def test_a_client_that_is_gone_before_it_is_accepted_costs_nothing(port, mock_clock):
    for _ in range(3 * CAPACITY):
        with socket.create_connection(("127.0.0.1", port)) as sock:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    await wait_all_tasks_blocked(0.05)
    assert (await guest(port, "Ana")).last("welcome")["name"] == "Ana"


async def test_a_bug_in_one_connection_ends_it_alone(port, mock_clock, plant_bug, monkeypatch):
    ana, beto = await guest(port, "Ana"), await guest(port, "Beto")
    answer = Router.answer
    plant_bug(Router, "answer")
    await ana.stream.send_all(encode({"type": "ping"}))
    assert await ana.last_words() is None
    monkeypatch.setattr(Router, "answer", answer)
    await beto.do("ping")


async def test_clients_that_are_gone_leave_nothing_in_memory(club, port, mock_clock):
    def alive():
        gc.collect()
        return sum(type(each) in (Connection, Router, User) for each in gc.get_objects())

    before = alive()
    for number in range(20):
        visitor = await guest(port, f"P{number}x{number}")
        await visitor.do("list_tables", follow=True)
        await visitor.stream.aclose()
        await until(lambda: not club.online)
    assert alive() <= before


async def test_a_move_read_just_as_its_link_is_replaced_is_not_made(
    club, port, mock_clock, monkeypatch
):
    mover, _ = await two_at_a_game(port)
    receive = Connection.receive

    async def hung_up_meanwhile(self):
        frame = await receive(self)
        self.hang_up()
        return frame

    monkeypatch.setattr(Connection, "receive", hung_up_meanwhile)
    await mover.do("ping")  # it ends the call to `receive` that was already under way
    await mover.stream.send_all(encode({"type": "draw", "source": "stock"}))
    await mover.last_words()
    assert club.rows("moves") == 0
