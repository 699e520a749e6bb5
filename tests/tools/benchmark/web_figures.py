"""The page in Chromium, beside a bare page that echoes; and the gateway's memory."""

import asyncio
import json
import re
import statistics

import aiohttp
import psutil
from aiohttp import web

from tests.support.browser import open_browser
from tests.support.real_server import RealServer
from tests.support.scenes import FIFTEEN_MELDS, LONG_NAMES, full_table
from tests.support.stage import table_for
from tests.support.web_socket import open_page
from tests.support.web_stage import open_web_stage

MIB = 2**20
PAGES = 50
BARE_PAGE = """<!doctype html><meta name=viewport content="width=device-width">
<button style="width: 99px; height: 99px">0</button><script>
const button = document.querySelector("button"), socket = new WebSocket(`ws://${location.host}/s`);
button.onclick = () => socket.send(Number(button.textContent) + 1);
socket.onmessage = (message) => (button.textContent = message.data);
</script>"""
# From the finger's lifting, until the frame that shows the answer has been painted.
STOPWATCH = """
let liftedAt = 0, done;
window.nextPaint = () => (window.painted = new Promise((resolve) => (done = resolve))) && 0;
addEventListener("pointerup", (event) => (liftedAt = event.timeStamp), true);
window.WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => {
            const channel = new MessageChannel();
            channel.port1.onmessage = () => done?.(performance.now() - liftedAt);
            if (data != "{}") requestAnimationFrame(() => channel.port2.postMessage(0));
        });
    }
};"""


def first_load(folder, effort):
    async def measure(address):
        sizes = []
        async with open_browser() as browser:
            phone = await browser.phone(address, "/tv")  # which starts the gateway
            network = await phone.page.context.new_cdp_session(phone.page)
            network.on("Network.loadingFinished", lambda e: sizes.append(e["encodedDataLength"]))
            await network.send("Network.enable")
            await network.send("Network.clearBrowserCache")
            await phone.page.goto("about:blank")
            phone.frames.clear()
            await phone.page.goto(f"http://{address}/")
            await phone.page.wait_for_selector("#answer")
            return sum(sizes) + len(json.dumps(phone.frames))

    with RealServer(folder) as server:
        yield "page, first load", "KB", asyncio.run(measure(server.address)) / 1e3, None


def tap_to_paint(folder, effort):
    async def echo(request):
        await (socket := web.WebSocketResponse(compress=False)).prepare(request)
        async for message in socket:
            await socket.send_str(message.data)
        return socket

    async def bare_page(request):
        return web.Response(text=BARE_PAGE, content_type="text/html")

    async def slowed(phone, selector):
        await phone.page.add_init_script(STOPWATCH)
        await phone.page.reload()
        box = await phone.page.locator(selector).bounding_box()
        phone.spot = box["x"] + 20, box["y"] + 20
        phone.cpu = await phone.page.context.new_cdp_session(phone.page)
        await phone.cpu.send("Emulation.setCPUThrottlingRate", {"rate": 4})

    async def timed_tap(phone):
        await phone.page.evaluate("nextPaint()")
        await phone.page.touchscreen.tap(*phone.spot)
        took = await phone.page.evaluate("painted")
        await asyncio.sleep(0.2)  # as a person would, and the card has then stopped rising
        return took

    async def measure():
        (app := web.Application()).add_routes([web.get("/", bare_page), web.get("/s", echo)])
        app.router.add_get("/favicon.ico", bare_page)
        await (runner := web.AppRunner(app)).setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        game = full_table(FIFTEEN_MELDS, "6s 7s 8s 2h 8h Jc 3d 9d Qh joker", phase="play")
        async with open_browser() as browser, open_web_stage() as stage:
            stage.set_table(game, table_for(game, LONG_NAMES))
            ours = await browser.phone(stage.address, name="Ana")
            bare = await browser.phone("{}:{}".format(*runner.addresses[0]))
            await slowed(ours, '[data-do="card:4"]')  # 8♥, which lights two melds
            await slowed(bare, "button")
            times = [[await timed_tap(each) for each in (ours, bare)] for _ in range(10 * effort)]
        await runner.cleanup()
        return map(statistics.median, zip(*times, strict=True))

    yield "tap to paint, fullest table, CPU slowed 4 ×", "ms", *asyncio.run(measure())


def gateway_memory(folder, effort):
    async def play(http, number):
        page = await open_page(http, {"identity": {"name": f"Guest {number}"}})
        await page.until(lambda: page.flags["scene"] == "lobby")
        await page.tap("solo")
        await page.shows('data-do="submit"')
        await page.tap("submit")
        for _ in range(50 * effort):
            await page.until(
                lambda: 'class="mine"' in page.regions["foot"] or "rematch" in page.regions["foot"]
            )
            main = re.search(r'button main" data-key="(\w+)', page.regions["foot"])
            for tap in [main[1]] if main else ["card:0", "discard", "seen"]:
                await page.tap(tap)
            await page.all_is_answered()
            if main and main[1] == "rematch":
                break
        return page

    async def measure(server):
        connector = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(f"http://{server.address}", connector=connector) as http:
            pages = await asyncio.gather(*(play(http, number) for number in range(PAGES)))
            children = psutil.Process(server.process.pid).children()
            (gateway,) = (each for each in children if "loba_client.web" in each.cmdline())
            assert not any(page.socket.closed for page in pages)
            return gateway.memory_info().rss / MIB

    with RealServer(folder) as server:
        yield f"gateway memory, {PAGES} playing pages", "MiB", asyncio.run(measure(server)), None


def no_browser(folder, effort):
    with RealServer(folder / "web") as ours, RealServer(folder / "none", "--no-web") as other:
        trees = [psutil.Process(server.process.pid) for server in (ours, other)]
        sizes = (sum(p.memory_info().rss for p in (tree, *tree.children())) / MIB for tree in trees)
        yield "server that no browser visits, against --no-web", "MiB", *sizes
