"""A page with no browser: its WebSocket, and the regions as they were last sent."""

import asyncio
import re

from tests.support.display import PATIENCE_SECONDS


class Socket:
    def __init__(self, socket):
        self.socket, self.regions, self.flags, self.kept = socket, {}, {}, {}
        self.taps = self.answered = 0

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not condition():
                frame = await self.socket.receive_json()
                self.regions |= frame.get("regions", {})
                self.kept |= frame.get("keep", {})
                self.answered = frame.get("answered", self.answered)
                self.flags = frame.get("flags", self.flags)

    async def shows(self, text):
        await self.until(lambda: text in "".join(self.regions.values()))

    async def tap(self, do, text="", stamp=None):
        self.taps += 1
        await self.socket.send_json({"do": do, "text": text, "stamp": stamp or self.flags["stamp"]})

    async def choose(self, text):
        """An item of the menu that is open, or about to be."""
        item = rf'data-do="(item:\d+)"[^>]*><span>[^<]*{text}'
        await self.until(lambda: re.search(item, self.regions.get("dialog", "")))
        await self.tap(re.search(item, self.regions["dialog"])[1])

    async def all_is_answered(self):
        await self.until(lambda: self.answered >= self.taps)


async def open_page(http, kept, **opening):
    """`http` is an aiohttp session whose base is the server's address."""
    origin = str((await http.head("/")).url.origin())
    page = Socket(await http.ws_connect("/socket", origin=origin))
    await page.socket.send_json({"kept": kept, **opening})
    await page.until(lambda: page.flags)
    return page
