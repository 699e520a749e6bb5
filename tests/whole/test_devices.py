"""A seat follows its owner between devices."""

import aiohttp

from tests.support.display import in_asyncio
from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer
from tests.support.web_socket import open_page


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
                new.type("000 000" if code != "000000" else "111111", code)
                new.until(r"You are at table 1 \(basic\): Beto, Ana")
                old.until("another window")
        beto.until("Ana is away")
        with PipedClient(tmp_path / "lost", server.address, "--name=Ana") as lost:
            lost.until("ask for my seat")
            lost.type("1")
            beto.until("says they are Ana")
            beto.type("allow")
            lost.until(r"You are at table 1 \(basic\): Beto, Ana")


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
            assert laptop.flags["scene"] == "lobby"  # a used code does not hide a good token
            awake = await open_page(http, kept, window="phone", returning=True)
            await awake.shows("Play as Ana here")
            await laptop.all_is_answered()
            assert laptop.regions["dialog"] == ""
            await awake.tap("item:0")
            await awake.until(lambda: awake.flags["scene"] == "lobby")
            await laptop.until(lambda: laptop.regions["dialog"])
