"""The page in a real Chromium, at a phone's size.

async with open_browser() as browser:
    ana = await browser.phone(server.address, name="Ana")
    await ana.tap("new")
"""

import json
import os
import shutil
import time
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

from tests.support.display import PATIENCE_SECONDS

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("LOBA_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
OLD_PHONES, ZOOMED = ((320, 568), (375, 553)), (180, 320)  # the last is the next at 200%
SMALL_PHONE, SIDEWAYS, LAPTOP = (360, 640), (640, 360), (1280, 720)

needs_browser = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"),
    reason="no Chromium on PATH (or in $LOBA_CHROMIUM), so the page is not tested in a browser",
)


class Phone:
    def __init__(self, page):
        self.page = page
        self.errors = []  # of the script, and what the Content-Security-Policy stopped
        self.frames = []  # all that the gateway has sent
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._logged)
        page.on("websocket", lambda socket: socket.on("framereceived", self._received))

    def _logged(self, message):
        # Chromium asks for the icon again at times of its own, also as a test's server ends.
        expected = "WebSocket connection" in message.text or "icon.svg" in message.location["url"]
        if message.type == "error" and not expected:
            self.errors.append(message.text)

    def _received(self, text):
        self.frames.append(json.loads(text))

    def find(self, name):
        """The button for an action, such as `draw` or `card:3`."""
        return self.page.locator(f'[data-do="{name}"]:visible').last

    async def tap(self, name):
        await self.find(name).tap()

    async def choose(self, text):
        """An item of the open menu."""
        await self.page.locator("#dialog .item", has_text=text).first.tap()

    async def open_from_menu(self, text):
        """The heading of a group names what is in it."""
        await self.tap("menu")
        item = self.page.locator("#dialog .item", has_text=text).first
        in_a_group = await item.get_attribute("data-key") in ("game", "people", "club")
        await item.tap()
        if in_a_group:
            await self.page.wait_for_selector('[data-key="menu-main"]', state="detached")
            await self.page.locator("#dialog .item", has_text=text).first.dispatch_event("click")

    async def answer(self, text):
        await self.page.fill("#answer", text)
        await self.page.locator(".question .main").tap()

    async def say(self, text):
        await self.page.locator("#chat-button").tap()
        await self.page.fill("#say", text)
        await self.page.keyboard.press("Enter")
        await self.page.locator("#log .heading button").tap()

    async def until(self, text, where="body"):
        await self.page.locator(where).get_by_text(text).locator("visible=true").first.wait_for()

    async def until_scene(self, scene):
        await self.page.wait_for_selector(f'html[data-scene="{scene}"]', state="attached")

    async def wait(self, condition):
        """For a JavaScript function to give something true, which is returned."""
        return await (await self.page.wait_for_function(condition)).json_value()

    async def start_afresh(self):
        """As the same player, with a new link, but with no reload."""
        await self.page.evaluate(
            """() => {
                history.replaceState(null, "", "#afresh=1");
                dispatchEvent(new HashChangeEvent("hashchange"));
                document.documentElement.dataset.scene = "";
            }"""
        )

    async def close(self):
        """With all its tabs, as `page.close()` can wait for ever on a page that is loading."""
        await self.page.context.close()

    async def hand(self):
        names = "cards => cards.map(card => card.getAttribute('aria-label'))"
        return await self.page.locator(".hand .face").evaluate_all(names)

    async def drag(self, source, target):
        """A flick of a finger, between two selectors, as quick on any machine."""
        touch = await self.page.context.new_cdp_session(self.page)
        boxes = [await self.page.locator(each).first.bounding_box() for each in (source, target)]
        (x, y), (to_x, to_y) = (
            (b["x"] + b["width"] / 2, b["y"] + min(20, b["height"] / 2)) for b in boxes
        )
        path = [
            ("touchStart", [{"x": x, "y": y}]),
            ("touchMove", [{"x": x, "y": y - 30}]),
            ("touchMove", [{"x": to_x, "y": to_y}]),
            ("touchEnd", []),
        ]
        began = time.time()
        for step, (kind, points) in enumerate(path):
            event = {"type": kind, "touchPoints": points, "timestamp": began + step / 100}
            await touch.send("Input.dispatchTouchEvent", event)
        await touch.detach()


class Browser:
    def __init__(self, chromium):
        self.chromium = chromium
        self.phones = []

    async def phone(
        self, address, path="/", *, name=None, scheme="http", size=SMALL_PHONE, **options
    ):
        """A browser of its own, with nothing stored. With a name, it comes in under it."""
        options = {"has_touch": True, "is_mobile": size[0] < 900, "locale": "en-GB"} | options
        viewport = dict(zip(("width", "height"), size, strict=True))
        context = await self.chromium.new_context(viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        phone = await self.tab(context, f"{scheme}://{address}{path}")
        if name:
            await phone.answer(name)
            await phone.page.locator("#answer").wait_for(state="detached")
        return phone

    async def tab(self, context, url):
        self.phones.append(phone := Phone(await context.new_page()))
        await phone.page.goto(url)
        return phone


@asynccontextmanager
async def open_browser():
    assert CHROMIUM, "CI must install Chromium"
    quiet = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        try:
            yield (browser := Browser(chromium))
            errors = [error for phone in browser.phones for error in phone.errors]
            assert not errors, errors
        finally:
            await chromium.close()
