"""Each screen of the page fits a small phone in each language, and axe-core finds nothing."""

import os
from pathlib import Path

import pytest

from tests.support.browser import (
    LAPTOP,
    OLD_PHONES,
    SIDEWAYS,
    SMALL_PHONE,
    ZOOMED,
    needs_browser,
    open_browser,
)
from tests.support.display import in_asyncio
from tests.support.real_server import ROOT
from tests.support.web_scenes import WEB_SCENES
from tests.support.web_stage import open_web_stage

LAYOUT = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
AXE = ROOT / ".ci" / "node_modules" / "axe-core" / "axe.min.js"
_VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .flatMap(({ id, nodes }) => nodes.map((n) => `${id}: ${n.target} ${n.failureSummary}`))"""

pytestmark = needs_browser


async def faults_of_every_screen(look, **options):
    faults = {}
    async with open_browser() as browser, open_web_stage() as stage:
        phone = await browser.phone(stage.address, reduced_motion="reduce", **options)
        await phone.page.wait_for_selector("#answer")
        faults["entrance"] = await look(phone.page)
        await phone.answer("Ana")
        for name, scene in WEB_SCENES.items():
            await phone.until_scene("lobby")
            await scene(stage, phone)
            await phone.page.wait_for_selector("[inert]", state="detached")
            faults[name] = await look(phone.page)
            stage.clear()
            await phone.start_afresh()
        await phone.until_scene("lobby")  # a page that is still loading would miss its server
    return {name: found for name, found in faults.items() if found}


@pytest.mark.parametrize("language", ["en", "es", "ru"])
@in_asyncio
async def test_nothing_is_cut_off_or_too_small_to_touch(language):
    async def look(page):
        assert await page.get_attribute("html", "lang") == language
        faults = []
        for width, height in (SIDEWAYS, LAPTOP, *OLD_PHONES, ZOOMED, SMALL_PHONE):
            await page.set_viewport_size({"width": width, "height": height})
            await page.evaluate("import('/fit.js').then((it) => it.fitMelds())")  # ahead of a paint
            faults += [f"{width}: {fault}" for fault in await page.evaluate(LAYOUT)]
        return faults

    assert await faults_of_every_screen(look, locale=language) == {}


@pytest.mark.skipif(
    not AXE.exists() and not os.environ.get("CI"), reason="axe-core is installed by .ci/run"
)
@pytest.mark.parametrize(("theme", "size"), [("light", SMALL_PHONE), ("dark", LAPTOP)])
@in_asyncio
async def test_axe_finds_nothing(theme, size):
    async def look(page):
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text(encoding="utf-8"))
        return await page.evaluate(_VIOLATIONS)

    assert await faults_of_every_screen(look, color_scheme=theme, size=size) == {}


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("position: relative; left: 200px", "off the screen"),
        ("position: relative; top: 200px", "off the screen"),
        ("min-height: 0; height: 30px", "too small"),
        ("max-width: 50px; white-space: nowrap", "too wide"),
    ],
)
@in_asyncio
async def test_a_spoilt_button_is_found(style, fault):
    async with open_browser() as browser, open_web_stage() as stage:
        phone = await browser.phone(stage.address, name="Ana")
        await phone.find("new").evaluate("(button, style) => button.style.cssText = style", style)
        assert any(each.startswith(fault) for each in await phone.page.evaluate(LAYOUT))
