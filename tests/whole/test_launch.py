"""Getting to a server, and to a seat, in the less usual ways."""

from contextlib import asynccontextmanager

import pytest

from loba_client.launch import child
from loba_client.net import discovery
from loba_client.net.address import Address
from loba_client.texts import ProblemError
from loba_protocol.discovery import Answer
from tests.support.display import in_asyncio
from tests.support.home import home  # noqa: F401
from tests.support.players import Typist, sit_down_together
from tests.support.real_server import RealServer
from tests.support.window import Window


@pytest.fixture
def server(tmp_path):
    with RealServer(tmp_path / "server") as server:
        yield server


@pytest.fixture
def lan(monkeypatch):
    """What a search finds. The search itself is tested in namespaces."""
    found = []

    async def find_servers():
        return found

    monkeypatch.setattr(discovery, "find_servers", find_servers)
    return found


@pytest.fixture
def children(monkeypatch):
    """Keeps the client's own servers on loopback, and notes them."""
    start, started = child.child_server, []

    @asynccontextmanager
    async def on_loopback(flags, *secrets):
        async with start([*flags, "--host=127.0.0.1", "--port=0"], *secrets) as running:
            started.append(running)
            yield running

    monkeypatch.setattr(child, "child_server", on_loopback)
    return started


def answering(name, port, *players):
    answer = Answer(
        id=name, name=name, port=port, online=len(players), players=players, locked=False
    )
    return Address("127.0.0.1", port), answer


@in_asyncio
async def test_the_only_server_is_joined_and_offered_again_when_none_is_found(server, lan):
    lan.append(answering("den", server.port))
    async with Window("--name=Ana") as window:
        await window.until("No tables yet")
    lan.clear()
    async with Window() as window:
        await window.until("(?s)Type an address.*Play alone.*No server was found")
        await window.click(f"The last server, {server.address}")
        await window.until("Loba .* Ana")


@in_asyncio
async def test_several_servers_are_listed_with_their_players(server, lan):
    lan += [answering("attic", server.port, "Caro", "Dani"), answering("den", server.port)]
    async with Window("--name=Ana") as window:
        await window.until("attic .*: Caro, Dani")
        await window.click("den .*nobody yet")
        await window.until("No tables yet")


@in_asyncio
async def test_a_hosted_game_is_there_at_the_next_start(children):
    async with Window("--host-game", "--name=Ana") as ana:
        address = (await ana.until(r"Friends join with: loba-client (127\S+) *\n"))[1]
        async with Window(address, "--name=Beto") as beto:
            await sit_down_together(ana, beto)
            hand = ana.session.view.hand
            await ana.press("q y")
            await beto.until("The server has stopped")
    async with Window("--host-game") as ana:
        await ana.until("in hand: ")
        assert ana.session.view.hand == hand


@in_asyncio
async def test_the_end_of_our_own_server_is_told(children):
    with pytest.raises(ProblemError) as caught:
        async with Window("--solo", "--bots=2") as window:
            await window.until("in hand: ")
            children[0].process.kill()
            await window.running
    assert caught.value.words.key == "problem.child_ended"


@in_asyncio
async def test_a_seat_that_was_handed_over_is_returned_to_after_a_restart(server, home):  # noqa: F811
    async with Window(server.address, "--name=Ana") as ana:
        async with Window(server.address, "--name=Beto") as beto:
            await sit_down_together(ana, beto)
            hand = beto.session.view.hand
        for remembered in home.glob("*/loba/**/*"):  # another laptop
            if remembered.is_file():
                remembered.unlink()
        async with Window(server.address) as beto:
            await beto.until("Your name")
            await beto.type("Beto2\r")
            await beto.click("Enter watch")
            await ana.until(lambda: ana.session.table.watchers)
            await ana.until("Beto +away")
            await ana.press("m")
            await ana.click("Give Beto's seat")
            await ana.until("Are you sure")
            await ana.click("Give Beto's seat")
            await beto.until("in hand: ")
        async with Window(server.address) as beto:
            await beto.until("in hand: ")
            assert beto.session.view.hand == hand


@in_asyncio
async def test_a_game_started_from_another_window_raises_no_alarm(server):
    async with Window(server.address, "--name=Ana") as first:
        await first.until("open the first table")
        await first.press("enter down 1 enter enter")
        await first.until("Seats")
        await first.answered()
        async with Window(server.address, "--name=Ana") as second:
            await second.until("Seats")
            await second.press("b enter enter")
            await second.until("hand 1 of 1")
        await first.click("Play as Ana in this window")
        await Typist(first).play_to_the_end()
        await first.until("The deals match")
