from itertools import count
from types import SimpleNamespace

import pytest
import trio

from tests.support.club import open_club


@pytest.fixture
def clock(autojump_clock):
    """With this among a test's own arguments, `trio.sleep` takes no real time."""
    return autojump_clock


@pytest.fixture
async def club(tmp_path, clock):
    assert trio.lowlevel.current_clock() is clock, "add `clock` to the test's arguments"
    async with open_club(tmp_path / "data") as club:
        yield club


@pytest.fixture(autouse=True)
def fixed_deals(monkeypatch):
    numbers = count(1)
    secrets = SimpleNamespace(token_hex=lambda size: f"{next(numbers):0{2 * size}x}")
    monkeypatch.setattr("loba_server.tables.setup.secrets", secrets)


@pytest.fixture(autouse=True)
def pins_hashed_inline(monkeypatch):
    """A thread would race the mock clock."""

    async def inline(function, *arguments):
        await trio.lowlevel.checkpoint()
        return function(*arguments)

    monkeypatch.setattr("loba_server.people.pins.in_thread", inline)


@pytest.fixture(autouse=True)
def bugs(caplog):
    """The server logs a bug and carries on. Any that a test did not plant here fails that test."""
    planted = []
    yield planted
    logged = [record.exc_info[1] for record in caplog.get_records("call") if record.exc_info]
    assert logged == planted


@pytest.fixture
def plant_bug(monkeypatch, bugs):
    def plant(*target):
        def buggy(*_, **__):
            bugs.append(RuntimeError("planted"))
            raise bugs[-1]

        monkeypatch.setattr(*target, buggy)

    return plant
