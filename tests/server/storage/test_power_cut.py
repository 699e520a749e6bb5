"""The real server, on a drive that keeps only what was synced."""

from contextlib import ExitStack

import msgspec
import pytest

from loba_common.rules import Rules
from loba_protocol.messages import parse_message
from loba_server.bots import choose
from tests.support.club import ONE_HAND
from tests.support.drive import Drive, NoDrive
from tests.support.real_server import RealServer
from tests.support.wire import guest, two_at_a_game


@pytest.fixture
def drive(tmp_path):
    with ExitStack() as stack:
        try:
            yield stack.enter_context(Drive(tmp_path))
        except NoDrive as error:
            pytest.skip(str(error))


def cut_power(server, drive):
    server.kill()
    drive.cut_power()
    server.start()


async def come_back(server, player):
    return await guest(server.port, "Anyone", token=player.last("welcome")["token"])


def test_the_drive_loses_what_was_not_synced(drive):
    (drive.path / "note").write_text("not synced")
    drive.cut_power()
    assert not (drive.path / "note").exists()


async def test_a_token_a_seat_and_a_result_are_kept_from_the_moment_they_are_told(drive):
    with RealServer(drive.path / "data") as server:
        ana = await guest(server.port, "Ana")
        cut_power(server, drive)

        ana = await come_back(server, ana)
        await ana.do("create", rules=ONE_HAND)
        await ana.do("add_bot", level="easy")
        await ana.do("start")
        table = ana.last("table")
        cut_power(server, drive)

        ana = await come_back(server, ana)
        assert ana.last("table") == table
        rules = msgspec.convert(table["rules"], Rules)
        while (view := parse_message(ana.last("state"))).winner is None:
            if view.my_turn:
                await ana.do(**msgspec.to_builtins(choose("easy", rules, view, ())))
            else:
                await ana.receive()
        end = ana.last("state")
        cut_power(server, drive)

        ana = await come_back(server, ana)
        assert ana.last("state") == end
        await ana.do("get_standings")
        assert [row["games"] for row in ana.last("standings")["all_time"]] == [1, 1]


async def test_a_move_is_kept_from_the_moment_that_it_is_told(drive):
    with RealServer(drive.path / "data") as server:
        mover, _ = await two_at_a_game(server.port)
        await mover.do("draw", source="discard")
        cut_power(server, drive)
        assert (await come_back(server, mover)).last("state") == mover.last("state")
