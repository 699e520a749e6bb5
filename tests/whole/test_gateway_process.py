"""A page and its WebSocket come through the game port, with no browser and on any system."""

import asyncio

import aiohttp
import psutil

from tests.support.display import PATIENCE_SECONDS, in_asyncio
from tests.support.real_server import RealServer


async def frame_with(socket, action):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            frame = await socket.receive_json()
            if f'data-do="{action}"' in "".join(frame.get("regions", {}).values()):
                return frame


@in_asyncio
async def test_a_guest_gets_the_page_and_is_let_in_and_the_gateway_ends_with_the_server(tmp_path):
    with RealServer(tmp_path) as server:
        site = f"http://{server.address}"
        async with aiohttp.ClientSession() as http:
            async with http.get(site) as page:
                assert (page.status, page.content_type) == (200, "text/html")
                assert "<script" in await page.text()
            async with http.ws_connect(f"{site}/socket", origin=site) as socket:
                await socket.send_json({})
                stamp = (await frame_with(socket, "answer"))["flags"]["stamp"]
                await socket.send_json({"do": "answer", "stamp": stamp, "text": "José"})
                await frame_with(socket, "new")
        children = psutil.Process(server.process.pid).children(recursive=True)
        server.kill()
    assert children and "Traceback" not in server.output
    for child in children:
        wait_until_gone(child)


def wait_until_gone(process):
    """An orphan stays a zombie where nothing reaps it."""
    for _ in range(20 * PATIENCE_SECONDS):
        try:
            if process.status() == psutil.STATUS_ZOMBIE or not process.is_running():
                return
        except psutil.NoSuchProcess:
            return
        psutil.wait_procs([process], timeout=0.05)
    raise AssertionError("the gateway is still running")
