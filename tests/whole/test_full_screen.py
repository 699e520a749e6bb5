"""Whole games through the real server and the full-screen client."""

import asyncio
import re
import signal

import psutil
import pytest

from tests.support.display import PATIENCE_SECONDS, in_asyncio
from tests.support.home import home  # noqa: F401
from tests.support.players import Clicker, Typist, sit_down_together
from tests.support.pty_client import PtyClient
from tests.support.real_server import RealServer
from tests.support.window import Window


@pytest.fixture
def server(tmp_path):
    with RealServer(tmp_path / "server") as server:
        yield server


def hand_on(display):
    return re.findall(r"(?:10|[2-9AJQK])[♠♥♦♣]|★", "".join(display.lines[15:19]))


def on_turn(*windows):
    return next(each for each in windows if each.session.view.my_turn)


@in_asyncio
async def test_two_clients_on_ptys_play_to_a_winner_by_keys(server):
    async with PtyClient(server.address) as ana, PtyClient(server.address, "--name=Beto") as beto:
        await ana.until(r"Your name \(Enter for login\)")
        await ana.type("Ana\r")
        await sit_down_together(ana, beto)
        await asyncio.gather(Typist(ana).play_to_the_end(), Typist(beto).play_to_the_end())

        winner, loser = (ana, beto) if "You win" in ana.status else (beto, ana)
        names = {ana: "Ana", beto: "Beto"}
        assert winner.status.startswith("You win, and take the pot of 10 chips!")
        assert loser.status.startswith(f"{names[winner]} wins")
        for each in (ana, beto):
            await each.until("Deals verified")
            await each.press("s")
            await each.until("owes")
            await each.press("q q y")
            assert await each.exit_status() == 0
            assert await each.left_the_terminal_as_it_was()
            farewell = f"{names[loser]} owes {names[winner]} 5 chips\r\n"
            await each.until(lambda: each.raw.endswith(farewell))  # noqa: B023


@in_asyncio
async def test_the_mouse_alone_goes_from_the_lobby_to_a_replay_and_a_rematch(server):
    async with Window(server.address, "--name=Ana") as window:
        player = Clicker(window)
        await player.use(None, "Enter new table")
        await window.click("argentina")
        await window.click("to the last in")
        for label in ("Enter open", "b add a bot", "easy", "Enter start"):
            await player.use(None, label)
        await window.until("hand 1 of 1")
        await player.play_to_the_end()
        for label in (r"\+ more", "this game", "replay", "→ forward"):
            await player.use(None, label)
        assert "Step 2 of" in window.status
        for label in ("Esc close", "r rematch"):
            await player.use(None, label)
        await window.until("in hand: ")
        assert window.session.table.preset == "argentina"
        assert window.session.names == ["Ana", "Cuis·bot"]


@pytest.mark.parametrize(("stop", "told"), [("kill", "link .* is lost"), ("stop", "has stopped")])
@in_asyncio
async def test_when_the_server_goes_clients_say_so_and_return_to_the_same_card(server, stop, told):
    async with (
        Window(server.address, "--name=Ana") as ana,
        Window(server.address, "--name=Beto") as beto,
    ):
        await sit_down_together(ana, beto)
        player = on_turn(ana, beto)
        await player.press("d 3 < <")
        await player.answered()
        await player.press("esc 5")
        before = hand_on(player)
        getattr(server, stop)()
        for each in (ana, beto):
            await each.until(told)
        await player.press("u")
        assert "no link to the server" in player.status
        server.start()
        await player.until("Connected again")
        await player.until(lambda: player.session.table.players[1].connected)
        assert hand_on(player) == before
        await player.press("u")
        await player.until("you undid")


@in_asyncio
async def test_a_killed_client_returns_to_its_seat(server):
    async with Window(server.address, "--name=Beto") as beto:
        async with PtyClient(server.address, "--name=Ana") as ana:
            await sit_down_together(ana, beto)
            before = hand_on(ana)
        await beto.until("Ana is away")
        async with PtyClient(server.address, "--name=Ana") as ana:
            await ana.until("in hand: ")
            assert hand_on(ana) == before
            await beto.until("Ana is back")


@in_asyncio
async def test_a_wrong_password_is_asked_for_again_and_never_shown(tmp_path):
    with RealServer(tmp_path / "server", "--password=sesame") as server:
        async with Window(server.address, "--name=Ana") as window:
            await window.until("needs a password")
            await window.type("sesamo\r")
            await window.until("not the password")
            await window.type("sesame")
            await window.press("enter")
            await window.until("No tables yet")
            assert "sesam" not in window.raw


@in_asyncio
async def test_solo_asks_once_ends_its_server_and_resumes():
    async with PtyClient("--solo", "--bot-delay=0") as client:
        await client.until("Which Loba")
        await client.press("enter")
        while (await client.until(r"Your turn\. Draw|Enter go on"))[0] == "Enter go on":
            await client.press("enter")  # a bot went out on its first turn
            await client.until("in hand: ")
        await client.press("s")
        await client.until(" 0 .*in hand")
        before = sorted(hand_on(client))
        children = psutil.Process(client.process.pid).children(recursive=True)
    assert children
    for child in children:
        await asyncio.to_thread(_until_ended, child)
    async with PtyClient("--solo", "--name=Ana") as client:
        await client.until("Your saved game goes on")
        await client.until("Your turn")
        assert sorted(hand_on(client)) == before


def _until_ended(process):
    for _ in range(PATIENCE_SECONDS * 20):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:  # in a container, nobody may reap it
                return
            process.wait(0.05)
        except psutil.NoSuchProcess:
            return
        except psutil.TimeoutExpired:
            pass
    raise AssertionError(f"{process} lives on")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
@in_asyncio
async def test_a_signal_leaves_the_terminal_as_it_was(stop):
    async with PtyClient("--tutorial") as client:
        await client.until("Press s")
        client.process.send_signal(stop)
        assert await client.exit_status() == 0
        assert await client.left_the_terminal_as_it_was()


@in_asyncio
async def test_a_bad_address_leaves_one_sentence_and_the_terminal_as_it_was():
    async with PtyClient("192.168.1") as client:
        assert await client.exit_status() == 1
        await client.until("'192.168.1' is not an address; try")
        assert await client.left_the_terminal_as_it_was()
        assert "Traceback" not in client.raw


@in_asyncio
async def test_no_color_and_the_lack_of_utf8_are_detected():
    async with PtyClient("--tutorial", NO_COLOR="1", LC_ALL="C") as client:
        await client.until("q leave")
        cells = [cell for row in client.screen.buffer.values() for cell in row.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
        assert client.raw.isascii()
        assert "| 4s| | 4h|" in client.text


@in_asyncio
async def test_a_bot_plays_for_somebody_who_walked_away_until_they_press_a_key(tmp_path):
    with RealServer(tmp_path / "server", "--grace=0") as server:
        async with (
            Window(server.address, "--name=Ana") as ana,
            Window(server.address, "--name=Beto") as beto,
        ):
            await sit_down_together(ana, beto)
            idle, other = (ana, beto) if on_turn(ana, beto) is ana else (beto, ana)
            await other.press("m")
            await other.click("Let a bot stand in")
            await idle.until("A bot is playing for you")
            await other.until("Your turn|End of hand")
            await idle.press("s")
            await other.until("is back")
            await idle.until(lambda: "A bot is playing" not in idle.text)
