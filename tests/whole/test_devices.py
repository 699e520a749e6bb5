"""What is a person's follows them between devices."""

import asyncio
import re
import shutil
import sqlite3
from contextlib import closing

import aiohttp
import pytest

from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_common import Rules, View
from loba_protocol.lobby import Create
from loba_protocol.organizer import Penalize
from loba_protocol.people import Hello, SetPin
from loba_protocol.tables import AddBot, Start
from loba_server.bots import choose as bots_move
from loba_server.people.organizer_code import stored_code
from tests.support.display import in_asyncio
from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer
from tests.support.web_socket import open_page


def choose(client, *items):
    for item in items:
        client.type(client.until(rf"(\d+)\. {item}")[1])


def test_a_code_moves_a_seat_and_a_lost_token_is_made_good_by_the_table(tmp_path):
    with (
        RealServer(tmp_path / "server") as server,
        PipedClient(tmp_path / "beto", server.address, "--name=Beto") as beto,
    ):
        beto.type("new")
        beto.until("You are at table 1")
        with PipedClient(tmp_path / "old", server.address, "--name=Ana") as old:
            old.type("join 1", "move")
            code = old.until(r"Your code: (\d{6})")[1]
            with PipedClient(tmp_path / "new", server.address) as new:
                new.type("000 000" if code != "000000" else "111111", f"{code[:3]}-{code[3:]}")
                new.until(r"You are at table 1 \(basic\): Beto, Ana")
                old.until("This device has been signed out")
        beto.until("Ana is away")
        with PipedClient(tmp_path / "old", server.address, "--name=Ana") as lost:
            choose(lost, "Yes, I am Ana")
            beto.until("says they are Ana")
            beto.type("allow")
            lost.until(r"You are at table 1 \(basic\): Beto, Ana 2")


def test_a_pin_is_chosen_after_a_game_and_brings_the_record_to_another_terminal(tmp_path):
    with RealServer(tmp_path / "server") as server:
        with PipedClient(tmp_path / "old", server.address, "--name=Inés") as old:
            old.type("new max_hands=1", "bot easy", "start")
            old.play_until("Choose a PIN")
            old.type("pin", "4071", "4072", "4071", "4071")
            old.until("not the same")
            old.until("Your PIN is saved")
        with PipedClient(tmp_path / "new", server.address, "--name=ines") as new:
            choose(new, "Yes, I am Inés")
            new.type("1111", "4071", "standings")
            for line in ("Tries left: 4", "Welcome back, Inés", "Inés: 1 game"):
                new.until(line)
        with PipedClient(tmp_path / "other", server.address, "--name=Ines") as other:
            choose(other, "No, I am somebody else")
            other.type("", "profile")
            other.until("Here: Ines 2")
            choose(other, "Change your name")
            other.type("Inés B")
            other.until("Ines 2 is now called Inés B")
        with PipedClient(tmp_path / "other", server.address) as other:
            other.until("Here: Inés B")
        with PipedClient(tmp_path / "old", server.address) as old:
            old.until("A new device")
            old.type("profile")
            choose(old, "Your devices", r"Sign out .*last here", "Sign out")
            old.until("That device is signed out")
        with PipedClient(tmp_path / "new", server.address) as new:
            new.until("This device has been signed out")


def test_a_solo_game_outlives_the_loss_of_its_tokens(tmp_path):
    with PipedClient(tmp_path, "--solo", "--bot-delay=0") as first:
        hand = first.draw()
    for folder in ("tokens", "servers"):
        shutil.rmtree(tmp_path / "data/loba" / folder)
    with PipedClient(tmp_path, "--solo") as again:
        assert again.hand() == hand


def test_a_terminal_that_signs_out_keeps_no_organizers_code(tmp_path):
    with RealServer(tmp_path / "server") as server:
        code = f"--organizer={stored_code(server.data)}"
        with PipedClient(tmp_path, server.address, "--name=Olga", code) as terminal:
            terminal.type("profile")
            choose(terminal, "Sign out here", "Sign out here")
            terminal.until("has been signed out")
            terminal.type("Hugo")
            terminal.until("Here: Hugo")
    assert server.output.count("as the organizer") == 1


async def in_the_lobby(http, name, **opening):
    page = await open_page(http, {"identity": {"name": name}}, **opening)
    await page.until(lambda: page.flags["scene"] == "lobby")
    return page


@pytest.mark.parametrize("end", ["signing out", "a ban"])
@in_asyncio
async def test_a_move_link_asks_and_a_lent_browser_goes_back_to_its_owner(tmp_path, end):
    with RealServer(tmp_path) as server:
        async with aiohttp.ClientSession(f"http://{server.address}") as http:
            olga = await in_the_lobby(http, "Olga", link=f"organizer={stored_code(tmp_path)}")
            ana, hers = await in_the_lobby(http, "Ana"), dict(olga.kept)
            await olga.socket.close()
            await ana.tap("move")
            await ana.shows("Your code")
            code = re.search(r"Your code: (\d+)", ana.regions["dialog"])[1]
            lent = await open_page(http, hers, link=f"code={code}")
            await lent.choose("Lend it")
            await lent.until(lambda: lent.kept.get("identity", {}).get("name") == "Ana")
            await lent.until(lambda: lent.flags["scene"] == "lobby")
            assert "organize" not in lent.regions["room"]
            lent = await open_page(http, lent.kept)
            if end == "a ban":
                hello = Hello(1, "Oscar", organizer=stored_code(tmp_path))
                link, _ = await Link.dial(Address("127.0.0.1", server.port), lambda _: hello)
                link.send(Penalize("Ana", "ban"))
            else:
                await lent.tap("profile")
                await lent.choose("Sign out here")
                await lent.shows("Are you sure")
                await lent.choose("Sign out here")
            await lent.shows('data-do="organize"')
            assert lent.kept["identity"] == hers["identity"]


@in_asyncio
async def test_a_page_that_was_signed_out_while_it_slept_loses_the_organizers_code(tmp_path):
    with RealServer(tmp_path) as server:
        async with aiohttp.ClientSession(f"http://{server.address}") as http:
            olga = await in_the_lobby(http, "Olga", link=f"organizer={stored_code(tmp_path)}")
            kept = dict(olga.kept)
            await olga.tap("profile")
            await olga.choose("Sign out here")
            await olga.shows("Are you sure")
            await olga.choose("Sign out here")
            await olga.shows("has been signed out")
            asleep = await open_page(http, kept)
            await asleep.tap("answer", "Olga")
            await asleep.shows("Is that you?")
            assert asleep.kept["identity"]["organizer"] is None


@in_asyncio
async def test_forty_phones_on_a_second_night_all_play_and_then_all_have_their_records(tmp_path):
    names = [f"Guest {letter}{other}" for letter in "ABCDEFGH" for other in "vwxyz"]

    async def first_night(name, port):
        link, _ = await Link.dial(Address("127.0.0.1", port), lambda _: Hello(1, name))
        pin = [SetPin("4071")] if name[-1] in "vw" else []
        for request in (*pin, Create(rules={"max_hands": 1}), AddBot("easy"), Start()):
            link.send(request)
        while not (isinstance(view := await link.receive(), View) and view.winner is not None):
            if isinstance(view, View) and (view.my_turn or view.waiting == (0,)):
                link.send(bots_move("easy", Rules(), view, ()))
        link.close()

    async def sit_down(http, name):
        page = await open_page(http, {})
        await page.tap("answer", name.lower())
        await page.choose("Yes, I am")
        if name[-1] in "vw":
            await page.shows("PIN")
            await page.tap("close")
        await page.until(lambda: page.flags["scene"] == "lobby" and not page.regions["dialog"])
        await page.tap("solo")
        await page.shows('data-do="submit"')
        await page.tap("submit")
        await page.until(lambda: page.flags.get("sound"))  # the table waits for them
        return page

    with RealServer(tmp_path) as server:
        await asyncio.gather(*(first_night(name, server.port) for name in names))
    with RealServer(tmp_path) as server:  # on another port, so that no browser has a token
        connector = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(f"http://{server.address}", connector=connector) as http:
            pages = await asyncio.gather(*(sit_down(http, name) for name in names))
            assert {page.kept["identity"]["name"][-2:] for page in pages} == {" 2"}
            for page in (page for name, page in zip(names, pages, strict=True) if name[-1] in "vw"):
                await page.tap("profile")
                await page.choose("PIN")
                await page.shows('id="answer"')
                await page.tap("answer", "4071")
                await page.shows("Welcome back")
            olga = await in_the_lobby(http, "Olga", link=f"organizer={stored_code(tmp_path)}")
            await olga.shows("24 people wait")
            await olga.tap("confirm")
            await olga.shows("Who is who")
            for row in range(1, 25):  # as fast as a finger goes, without waiting for the screen
                await olga.tap(f"item:{row}")
            for name, page in zip(names, pages, strict=True):
                await page.until(lambda: page.kept["identity"]["name"] == name)  # noqa: B023
                await page.all_is_answered()
                assert page.flags["scene"] in ("table", "scores")
    with closing(sqlite3.connect(tmp_path / "loba.db")) as db:
        query = "SELECT name FROM standings JOIN people ON id = person WHERE evening = 0"
        assert sorted(name for (name,) in db.execute(query)) == names


@in_asyncio
async def test_a_page_that_wakes_up_asks_before_it_takes_the_seat_from_another(tmp_path):
    with RealServer(tmp_path) as server:
        async with aiohttp.ClientSession(f"http://{server.address}") as http:
            phone = await open_page(http, {"identity": {"name": "Ana"}}, window="phone")
            await phone.until(lambda: phone.flags["scene"] == "lobby")
            kept = dict(phone.kept)
            awake = await open_page(http, kept, window="phone", returning=True)
            assert awake.flags["scene"] == "lobby"  # its own dead link is no rival
            laptop = await open_page(http, kept, window="laptop", link="code=000000")
            await laptop.choose("Lend it")  # a used code does not hide a good token
            await laptop.until(lambda: laptop.flags["scene"] == "lobby")
            awake = await open_page(http, kept, window="phone", returning=True)
            await awake.shows("Play as Ana here")
            await laptop.all_is_answered()
            assert laptop.regions["dialog"] == ""
            await awake.tap("item:0")
            await awake.until(lambda: awake.flags["scene"] == "lobby")
            await laptop.until(lambda: laptop.regions["dialog"])
