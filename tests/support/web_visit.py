"""A phone in front of the web stage."""

import asyncio
from contextlib import asynccontextmanager

from tests.support.browser import open_browser
from tests.support.display import PATIENCE_SECONDS
from tests.support.web_stage import open_web_stage


@asynccontextmanager
async def inside(game=None, **options):
    async with open_browser() as browser, open_web_stage(game) as stage:
        phone = await browser.phone(stage.address, name="Ana", **options)
        await phone.until_scene("table" if game else "lobby")
        yield stage, phone


async def sent(stage, kind):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (found := [each for each in stage.requests if isinstance(each, kind)]):
            await stage.asked.wait()
    return found
