"""The gateway without a browser: what it lets in, and what a page's messages can do."""

import asyncio
import random
import re
from contextlib import asynccontextmanager

import aiohttp
import pytest

from loba_client.web import html, limits
from loba_common import Discard, Draw
from loba_protocol.lobby import Chat
from loba_protocol.people import Claim, Claims, Hello
from tests.support.display import in_asyncio, skip
from tests.support.stage import cards, position, table_for
from tests.support.web_socket import open_page
from tests.support.web_stage import KEY, open_web_stage

KEPT = {"identity": {"name": "Ana", "token": "secret-token"}}
HAND = "6s 7s 8s 2h 8h Jc 3d 9d Qh"


@asynccontextmanager
async def served(game=None, **options):
    async with (
        open_web_stage(game, **options) as stage,
        aiohttp.ClientSession(f"http://{stage.address}") as http,
    ):
        yield stage, http, lambda kept=KEPT: open_page(http, kept)


@pytest.fixture(autouse=True)
def nothing_is_logged(caplog):
    yield
    assert [record.exc_text or record.getMessage() for record in caplog.get_records("call")] == []


@in_asyncio
async def test_only_this_machines_names_and_addresses_are_answered():
    ours = ["192.168.1.20:7777", "[fe80::1]:7777", "LOCALHOST", "loba.lan:7777", "loba.lan."]
    others = ["evil.example", "192.168.1.20.evil.example:7777", "loba.lan.evil.example", "a b", ""]
    async with served(names=("Loba.lan",)) as (_, http, _):
        statuses = [(await http.get("/", headers={"Host": host})).status for host in ours + others]
    assert statuses == [200] * len(ours) + [421] * len(others)


@pytest.mark.parametrize("origin", ["http://evil.example", "http://127.0.0.1:1", "null", None])
@in_asyncio
async def test_a_socket_from_another_origin_is_refused(origin):
    async with served() as (stage, http, _):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect("/socket", origin=origin)
        assert stage.requests == []


@in_asyncio
async def test_the_page_needs_nothing_from_elsewhere_and_allows_nothing_inline():
    async with served() as (stage, http, _):
        answer = await http.get("/", headers={"Accept-Language": "de, ru-RU;q=0.8, en;q=0.5"})
        page, policy = await answer.text(), answer.headers["Content-Security-Policy"]
        assert '<html lang="ru"' in page
        policy = policy.replace("img-src 'self' data:;", "img-src 'self';")  # a result's picture
        sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
        assert sources == {"'none'", "'self'", f"ws://{stage.address}"}
        assert policy.startswith("default-src 'none'")
        for path in re.findall(r'(?:src|href)="([^#].*?)"', page):
            assert (await http.get(path)).status == 200
        assert (await http.get("/../texts/en/game.toml")).status == 404


@in_asyncio
async def test_the_guests_address_is_the_servers_word_and_nobody_elses():
    async with served() as (stage, _, page):
        await (await page()).until(lambda: stage.requests)
        assert (stage.requests[0].gateway, stage.requests[0].address) == (KEY, stage.guest_address)
        request = b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        for port, first_line in (
            (stage.gateway_port, b"wrong 10.0.0.1\n"),
            (stage.gateway_port, b""),
            (int(stage.address.split(":")[1]), f"{KEY} 10.0.0.1\n".encode()),
        ):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(first_line + request)
            assert b" 200 " not in (await reader.read())[:20]
            writer.close()


@in_asyncio
async def test_one_address_cannot_use_up_anothers_pages(monkeypatch):
    monkeypatch.setattr(limits, "PAGES_AN_ADDRESS", 2)
    async with served() as (stage, _, page):
        pages = [await page(), await page()]
        stage.guest_address = "192.0.2.8"
        pages.append(await page())
        stage.guest_address = "192.0.2.7"
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await page()


@pytest.mark.parametrize(
    "message", ["x" * (limits.MESSAGE_BYTES + 1), "[]", '{"do": 1}', "{"], ids=len
)
@in_asyncio
async def test_nonsense_closes_that_page_and_its_link(message):
    async with served(position(HAND)) as (stage, _, page):
        ana = await page()
        await ana.shows("Your turn")
        await ana.socket.send_str(message)
        async for _ in ana.socket:
            pass
        await (await page()).shows("Your turn")
        assert len(stage.links) == 1


@in_asyncio
async def test_pings_are_slowed_like_taps(monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BURST", 5)
    monkeypatch.setattr(limits, "MESSAGES_A_SECOND", 0.001)
    async with served() as (stage, http, _):
        socket = await http.ws_connect("/socket", origin=f"http://{stage.address}", autoping=False)
        for _ in range(50):
            await socket.ping()
        kinds = [(await socket.receive()).type for _ in range(5)]
        skip(limits.OPENING_SECONDS)
        kinds += [message.type async for message in socket]
        assert kinds.count(aiohttp.WSMsgType.PONG) == 5


@in_asyncio
async def test_a_burst_of_chat_is_drawn_once_and_leaves_an_open_page_alone(monkeypatch):
    async with served() as (stage, _, page_of):
        page, drawn, draw = await page_of(), [], html.regions
        await page.tap("help")
        await page.all_is_answered()
        monkeypatch.setattr(html, "regions", lambda *how: drawn.append(how[-1]) or draw(*how))
        stage.say(*(Chat("Beto", f"line {n}.", n) for n in range(20)))
        await page.shows("line 19.")
        assert len(drawn) == 1 and "dialog" not in drawn[0]


@in_asyncio
async def test_a_link_that_asks_for_a_million_bots_is_refused():
    async with served() as (stage, http, _):
        page = await open_page(http, {}, link="solo=1&name=Ana&token=t&bots=1000000")
        await page.shows("from 1 to 4")
        assert len(stage.requests) < 10


@in_asyncio
async def test_a_solo_page_is_still_one_after_a_reload():
    async with served() as (_, http, page_of):
        first = await open_page(http, {}, link="solo=1&name=Ana&token=t&password=p")
        await first.shows("menu-solo")
        again = await page_of(first.kept)
        await again.shows("menu-solo")
        assert again.kept["identity"]["solo"] and again.kept["identity"]["password"] == "p"


@in_asyncio
async def test_a_socket_that_says_nothing_is_closed():
    async with served() as (stage, http, _):
        socket = await http.ws_connect("/socket", origin=f"http://{stage.address}")
        skip(limits.OPENING_SECONDS)
        assert (await socket.receive()).type is aiohttp.WSMsgType.CLOSE


@in_asyncio
async def test_what_a_browser_kept_may_be_damaged_in_part():
    kept = KEPT | {"settings": {"language": "xx"}, "bookmark": {"hand": ["no card"]}, "chat": 7}
    async with served(position(HAND)) as (stage, _, page):
        await (await page(kept)).shows("Your turn")
        assert [r.token for r in stage.requests if isinstance(r, Hello)] == ["secret-token"]


@in_asyncio
async def test_a_tap_counts_once_and_only_on_the_state_that_was_seen():
    async with served(game := position(HAND, turn=1)) as (stage, _, page):
        ana = await page()
        await ana.shows("Beto is playing")
        before_her_turn = ana.flags["stamp"]
        stage.other_plays(1, Draw("stock"))
        await ana.tap("card:0")  # choosing a card need not wait for the others
        stage.other_plays(1, Discard(game.hands[1][0]))
        await ana.shows("Your turn")
        await ana.tap("pile:discards", stamp=before_her_turn)
        await ana.all_is_answered()
        assert stage.moves == []
        for _ in range(2):  # the second would throw the chosen card
            await ana.tap("pile:discards")
        await ana.shows('data-do="discard"')
        await ana.all_is_answered()
        assert stage.moves == [Draw("discard")]


@in_asyncio
async def test_a_page_whose_move_waits_for_the_disk_is_told_why():
    async with served(position(HAND)) as (stage, _, open_one):
        page, stage.stalled = await open_one(), True
        await page.tap("draw")
        await page.shows("cannot use its disk")


@in_asyncio
async def test_names_and_chat_stay_text():
    nasty = "<i>\"'&{{7*7}}"
    async with served(game := position(HAND, melds=["5h 6h 7h"] * 2)) as (stage, _, page):
        stage.set_table(game, table_for(game, (nasty, nasty), preset=nasty))
        ana = await page()
        await ana.shows("Your turn")
        stage.say(Chat(nasty, nasty), Claims((Claim(nasty, nasty, nasty, nasty),)))
        await ana.tap("help")
        await ana.shows('data-do="allow"')
        shown = "".join(ana.regions.values())
        assert "&lt;i&gt;&#34;&#39;&amp;{{7*7}}" in shown
        assert "<i>" not in shown


@in_asyncio
async def test_no_tap_breaks_a_page():
    rng = random.Random(1)
    odd = ["", "0", "-1", "99", "card:99", "meld:0", "meld:²", "felt", "hand", "pile", "\x1b{x}"]
    async with served(position(HAND, melds=["5h 6h 7h"])) as (_, _, page):
        ana = await page()
        await ana.shows("Your turn")
        for _ in range(limits.MESSAGE_BURST // 2):
            offered = re.findall(
                r'data-do="(.*?)"', ana.regions["dialog"] or "".join(ana.regions.values())
            )
            do = rng.choice(["", "", "drag "]) + rng.choice([*offered, *odd, "set:1", "answer"])
            await ana.tap(do, rng.choice(odd))
            await ana.all_is_answered()
        assert not ana.socket.closed


@in_asyncio
async def test_the_big_screen_shows_no_hand_not_even_at_the_scores():
    hands = cards("Ks Kh 9d"), cards("2c")
    game = position("", hands=hands, melds=["5h 6h 7h"], turn=1, phase="play", up="4s", log=())
    async with served() as (stage, http, _):
        stage.set_table(game, table_for(game, you=None))
        tv = await open_page(http, {}, tv=True)
        await tv.shows("7 of hearts")
        stage.other_plays(1, Discard("2c"))
        await tv.shows("Beto went out")
        shown = re.findall(r"\w+ of (?:spades|hearts|clubs|diamonds)", "".join(tv.regions.values()))
        assert {name[0] for name in shown} <= {"5", "6", "7", "2"}
        assert stage.requests[0].screen


@in_asyncio
async def test_a_page_that_comes_back_is_shown_its_table_and_no_screen_before_it():
    async with served(position(HAND)) as (_, _, page):
        assert (await page()).flags["scene"] == "table"


@in_asyncio
async def test_a_page_that_is_gone_before_its_socket_opens_is_not_logged(monkeypatch):
    prepare = aiohttp.web.WebSocketResponse.prepare

    async def gone_meanwhile(socket, request):
        request.transport.close()
        return await prepare(socket, request)

    monkeypatch.setattr(aiohttp.web.WebSocketResponse, "prepare", gone_meanwhile)
    async with served() as (stage, http, _):
        with pytest.raises(aiohttp.ClientError):
            await http.ws_connect("/socket", origin=f"http://{stage.address}")
        assert (await http.get("/")).status == 200


@in_asyncio
async def test_a_tab_with_no_name_yet_stores_no_identity():
    async with served() as (_, _, page):
        spare = await page({})
        await spare.shows("Your name")
        assert "identity" not in spare.kept


@in_asyncio
async def test_a_tutorial_goes_on_where_it_was():
    async with served() as (_, _, page):
        learner = await page({})
        await learner.tap("learn")
        await learner.shows("Tap the stock")
        await learner.tap("draw")
        await learner.shows("PIERNA")
        await (await page(learner.kept)).shows("PIERNA")
        damaged = {"learning": {"preset": "basic", "played": [[4, {"type": "undo"}]]}}
        await (await page(damaged)).shows("Tap the stock")
