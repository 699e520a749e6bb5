"""The real server, its gateway and Chromium: whole games, and phones that come and go."""

import asyncio
import re
from contextlib import ExitStack, asynccontextmanager

import psutil
import pytest
from msgspec.structs import replace

from loba_client.model.session.past_game import replayed
from loba_client.net.address import Address
from loba_client.net.link import Link
from loba_client.texts import Texts
from loba_client.web.html import Writer
from loba_common.cards import DECK
from loba_protocol.club import GetGame, PastGame
from loba_protocol.organizer import Penalize
from loba_protocol.people import Hello
from tests.support.browser import LAPTOP, needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.namespaces import Machine, output, printed_addresses
from tests.support.piped_client import PipedClient
from tests.support.real_server import COMMAND, RealServer
from tests.support.solo_page import solo_page
from tests.support.web_players import Dragger, KeyPresser, Tapper

CARDS = {Writer(Texts("en", "web")).card_name(card): card for card in DECK}
SHORT_GAME = "new argentina max_hands=2 limit=500 hints=on"
BY_TOUCH = """
import asyncio, sys
from tests.support.browser import open_browser
from tests.support.web_players import Tapper

async def main():
    async with open_browser() as browser:
        phone = await browser.phone(sys.argv[1], "/#table=1", name="Ana")
        await phone.choose("Accept")
        await Tapper(phone).play_to_the_end()
        print("secure context:", await phone.page.evaluate("isSecureContext"))

asyncio.run(main())
"""

pytestmark = needs_browser


def host_a_game(terminal):
    terminal.until("Ana sat down")
    terminal.type("bot easy", "start")
    terminal.play_to_the_end()


def open_table(terminal):
    terminal.type(SHORT_GAME)
    terminal.until("You are at table 1")


def cards_in(frames):
    text = " ".join(str(frame) for frame in frames)
    return {CARDS[name] for name in re.findall("|".join(CARDS), text)}


async def finished_game(server):
    hello = Hello(1, "Reader")
    link, _ = await Link.dial(Address("127.0.0.1", server.port), lambda _: hello)
    moves = ()
    while True:
        link.send(GetGame(1, len(moves)))
        while not isinstance(page := await link.receive(), PastGame):
            pass
        moves += page.moves
        if not page.more:
            link.close()
            return replayed(replace(page, moves=moves))


@asynccontextmanager
async def two_phones_at_a_game(tmp_path, *flags):
    """The one whose turn it is comes first."""
    with RealServer(tmp_path / "server", *flags) as server:
        async with open_browser() as browser:
            ana = await browser.phone(server.address, name="Ana")
            await ana.tap("new")
            await ana.tap("submit")
            await ana.until_scene("waiting")
            beto = await browser.phone(server.address, name="Beto")
            await beto.tap("join:1")
            await ana.tap("start")
            for phone in (ana, beto):
                await phone.page.wait_for_selector(".hand")
            ana.name, beto.name = "Ana", "Beto"
            first = await ana.page.locator("#status.mine").count()
            yield server, browser, *((ana, beto) if first else (beto, ana))


@in_asyncio
async def test_a_phone_plays_beside_a_terminal_and_a_bot_and_is_sent_no_hidden_card(tmp_path):
    with (
        RealServer(tmp_path / "server") as server,
        PipedClient(tmp_path, server.address, "--name=Beto") as terminal,
    ):
        open_table(terminal)
        async with open_browser() as browser:
            tv = await browser.phone(server.address, "/tv", size=(1280, 720))
            ana = Tapper(await browser.phone(server.address, "/#table=1", name="Ana"))
            await ana.phone.choose("Accept")
            await asyncio.gather(ana.play_to_the_end(), asyncio.to_thread(host_a_game, terminal))
            await tv.until("Tonight")
        token = next(
            f["keep"]["identity"]["token"]
            for f in ana.phone.frames[::-1]
            if "identity" in f.get("keep", {})
        )
        assert token not in server.output
        seen, frames_so_far = (
            set(),
            (n for step, n in ana.steps if step in ("draw", "play", "discard")),
        )
        checked = 0
        for game in await finished_game(server):
            on_the_table = (card for meld in game.melds for card in meld.cards)
            seen |= {*game.hands[1], *game.discards, *on_the_table}
            if game.result:
                break
            if game.turn == 1:
                assert (
                    set(game.hands[1]) <= cards_in(ana.phone.frames[: next(frames_so_far)]) <= seen
                )
                checked += 1
        assert checked or game.turns_played < 3  # somebody went out before her first turn


def test_a_phone_plays_a_whole_game_from_another_address(tmp_path):
    with ExitStack() as stack:
        phone = (host := Machine(stack)).neighbour()
        host.ip(
            f"link add lan type veth peer lan netns {phone.pid}",
            "addr add 10.1.0.1/24 dev lan",
            "link set lan up",
        )
        phone.ip("addr add 10.1.0.2/24 dev lan", "link set lan up")
        flags = f"--data={tmp_path / 'server'}", "--bot-delay=0", "--host=10.1.0.1"
        server = host.spawn("sh", "-c", 'exec "$@" 2>&1', "sh", *COMMAND, *flags)
        (address,) = printed_addresses(server)
        with PipedClient(tmp_path, address, "--name=Beto", wrapper=host.entry) as terminal:
            open_table(terminal)
            playing = phone.python(BY_TOUCH, address)
            host_a_game(terminal)
            assert output(playing) == "secure context: False\n"
        server.terminate()
        assert "Ana is here, from 10.1.0.2" in output(server)


@pytest.mark.parametrize("player", [Dragger, KeyPresser])
@in_asyncio
async def test_drags_alone_or_keys_alone_play_a_whole_game(tmp_path, player):
    with (
        RealServer(tmp_path / "server") as server,
        PipedClient(tmp_path, server.address, "--name=Beto") as terminal,
    ):
        terminal.type(SHORT_GAME.replace("=2", "=1"))
        terminal.until("You are at table 1")
        async with open_browser() as browser:
            ana = player(await browser.phone(server.address, "/#table=1", name="Ana"))
            await ana.phone.choose("Accept")
            await asyncio.gather(ana.play_to_the_end(), asyncio.to_thread(host_a_game, terminal))
            await ana.phone.until("The deals match")


@in_asyncio
async def test_a_page_comes_back_to_its_seat_order_and_chat_and_says_what_it_missed(tmp_path):
    async with two_phones_at_a_game(tmp_path) as (server, _, mover, other):
        await other.drag('[data-do="card:0"]', '[data-do="card:4"]')
        await other.say("still here")
        await other.until("still here", "#piles")
        order = await other.hand()

        await other.page.goto("about:blank")
        await mover.until("away", "#seats")
        await mover.say("wake up")
        player = Tapper(mover)
        while await player.make_a_move() != "discard":
            pass
        await other.page.go_back()
        await other.until(f"{mover.name} threw", ".note")
        await other.until("wake up", ".note")

        def kill_the_gateway():
            (gateway,) = (
                p
                for p in psutil.Process(server.process.pid).children()
                if "loba_client.web" in p.cmdline()
            )
            gateway.kill()

        async def lose_wifi():
            await other.page.context.set_offline(True)
            kill_the_gateway()
            await other.until("No link to the game")
            await other.page.context.set_offline(False)

        for mishap in (other.page.reload, lose_wifi, lambda: asyncio.to_thread(server.restart)):
            async with other.page.expect_websocket():
                await mishap()
            await other.wait("() => document.documentElement.dataset.offline != 'true'")
            await other.until("Your turn")
            await other.page.locator("#log .said", has_text="still here").wait_for(state="attached")
            assert await other.hand() == order
        assert await Tapper(other).make_a_move() in ("draw", "play")


@in_asyncio
async def test_two_tabs_do_not_fight(tmp_path):
    async with two_phones_at_a_game(tmp_path) as (server, browser, first, _):
        second = await browser.tab(first.page.context, first.page.url)
        await second.until("Your turn")
        await first.until("another tab", "#dialog")
        await asyncio.to_thread(server.restart)
        await first.page.reload()
        await first.until("another tab", "#dialog")
        await Tapper(second).make_a_move()
        await first.choose("Play as")
        await second.until("another tab", "#dialog")
        await first.until("Your turn")


@in_asyncio
async def test_a_seat_moves_by_a_code_and_comes_back_to_one_who_lost_the_token(tmp_path):
    async with two_phones_at_a_game(tmp_path) as (server, browser, phone, other):
        hand = sorted(await phone.hand())
        await phone.open_from_menu("name and devices")
        await phone.choose("another device")
        code = re.search(r"\d{6}", await phone.page.inner_text("#dialog h3"))[0]
        laptop = await browser.phone(server.address, f"/#code={code}", size=LAPTOP)
        await laptop.until("Your turn")
        assert (sorted(await laptop.hand()), "#" in laptop.page.url) == (hand, False)
        await phone.until("This device has been signed out")
        stored = await phone.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        assert await phone.hand() == [] and not re.search(r'[0-9a-f]{48}|hand.":\[[^]]', stored)

        await laptop.close()
        await other.until("away", "#seats")
        new_phone = await browser.phone(server.address, name=phone.name)
        await new_phone.choose("Yes, I am")
        await other.tap("allow")
        await new_phone.until("Your turn")
        assert sorted(await new_phone.hand()) == hand


@in_asyncio
async def test_the_password_is_asked_of_a_player_and_of_the_big_screen(tmp_path):
    with RealServer(tmp_path / "server", "--password=mate amargo") as server:
        async with open_browser() as browser:
            ana = await browser.phone(server.address)
            await ana.answer("Ana")
            await ana.until("needs a password")
            await ana.answer("mate amargo")
            await ana.tap("new")
            await ana.tap("submit")
            await ana.tap("bot")
            await ana.page.locator("#dialog .item").first.tap()
            await ana.tap("start")
            tv = await browser.phone(server.address, "/tv", size=(1280, 720))
            await tv.until("needs a password")
            assert "Ana" not in str(tv.frames)
            await tv.page.keyboard.type("mate amargo\n")  # a remote control cannot tap
            await tv.until("Ana")
            await ana.page.reload()
            await ana.page.wait_for_selector(".hand, .result")


@in_asyncio
async def test_a_solo_game_opens_in_the_browser(tmp_path):
    async with (
        open_browser() as browser,
        solo_page(browser, tmp_path, "--bots=1", "--bot-delay=0", size=LAPTOP) as (phone, address),
    ):
        await phone.page.wait_for_selector(".hand, .result")
        assert phone.page.url == f"http://{address}/"


@in_asyncio
async def test_an_old_tab_that_was_signed_out_leaves_a_newer_token_alone(tmp_path):
    with RealServer(tmp_path) as server:
        async with open_browser() as browser:
            old = await browser.phone(server.address, name="Ana")
            await old.open_from_menu("name and devices")
            await old.choose("another device")
            code = re.search(r"\d{6}", await old.page.inner_text("#dialog h3"))[0]
            await old.page.goto("about:blank")
            new = await browser.tab(old.page.context, f"http://{server.address}/#code={code}")
            await new.choose("Lend it")
            await new.until_scene("lobby")
            await old.page.goto(f"http://{server.address}/")
            await old.until("has been signed out")
            await new.page.goto("about:blank")
            await (await browser.tab(old.page.context, old.page.url)).until_scene("lobby")


@in_asyncio
async def test_a_seat_that_was_left_is_joined_again_after_a_reload(tmp_path):
    async with two_phones_at_a_game(tmp_path) as (_, _, _, other):
        await other.open_from_menu("leave the table")
        await other.choose("a bot plays on")
        await other.until_scene("lobby")
        await other.page.reload()
        await other.tap("join:1")
        await other.until_scene("table")


@in_asyncio
async def test_a_newcomer_is_seated_with_a_name_and_two_taps(tmp_path):
    with (
        RealServer(tmp_path) as server,
        PipedClient(tmp_path, server.address, "--name=Beto") as beto,
    ):
        beto.type("new")
        beto.until("You are at table 1")
        async with open_browser() as browser:
            phone = await browser.phone(server.address)
            await phone.answer("Ana")
            await phone.tap("join:1")
            await phone.until_scene("waiting")
            assert await phone.page.locator("#dialog[open], .note").count() == 0


@in_asyncio
async def test_a_page_says_why_its_lines_vanish_and_keeps_no_seat_for_the_banned(tmp_path):
    async with two_phones_at_a_game(tmp_path) as (server, _, _, rude):
        code = (tmp_path / "server" / "organizer.code").read_text().strip()
        hello = Hello(1, "Olga", organizer=code)
        olga, _ = await Link.dial(Address("127.0.0.1", server.port), lambda _: hello)
        olga.send(Penalize(rude.name, "mute"))
        await rude.until("has muted you")
        await rude.page.locator("#chat-button").tap()
        await rude.page.fill("#say", "boo")
        await rude.page.keyboard.press("Enter")
        await rude.until("has muted you", "#log .refusal")
        olga.send(Penalize(rude.name, "ban"))
        await rude.until("has banned you")
        assert "kept" not in await rude.page.inner_text("body")
        assert await rude.page.locator(".hand").count() == 0
        olga.close()
