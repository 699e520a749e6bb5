"""The television's page: what it shows, that it fits, and that it looks after itself."""

import asyncio
import json
import re
from pathlib import Path

import aiohttp
import pytest
from msgspec.structs import replace

from loba_client.web import big_screen, tab
from loba_common import view_of
from loba_protocol.lobby import Leave, ListTables, TableListed, Tables, Watch
from loba_protocol.tables import Left
from tests.support import tv_scenes
from tests.support.browser import LAPTOP, needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.tv_scenes import TELEVISIONS, TV_LAYOUT, TV_SCENES, row
from tests.support.web_socket import open_page
from tests.support.web_stage import open_web_stage

STATIC = Path(big_screen.__file__).with_name("static")
WORDY = "announcement", "round_in_play", "champion_beside_a_game", "seated_26"
# Chromium 53 knows each of these. Try a new one with tests/tools/old_chromium.py before adding it.
OLD_PROPERTIES = """
    align-content align-items background border border-radius border-top border-width bottom
    box-shadow box-sizing color display fill flex flex-direction flex-wrap font font-size
    font-style font-weight height justify-content left letter-spacing line-height margin
    margin-bottom margin-left margin-right margin-top max-height max-width min-height min-width
    opacity outline overflow padding padding-left padding-top position right text-align text-indent
    text-transform top transform vertical-align white-space width word-wrap z-index
"""
OLD_FUNCTIONS = "radial-gradient rgba rotate translateY"
OLD_UNITS = "deg em px rem vh vw"
OLD_PSEUDOS = "empty first-letter focus last-child not nth-child only-child"
NEW_VALUES = r"\b(grid|contents|sticky|clip|space-evenly|system-ui)\b|(?<!-)\b(start|end)\b"
NEW_VALUES += r"|#(\w{4}|\w{8})\b|rgba\([^,)]*\)"
NEW_IN_SCRIPTS = r"\.(append|prepend|replaceChildren|toggleAttribute|entries|values|at|flat\w*"
NEW_IN_SCRIPTS += r"|padStart|padEnd|replaceAll|finally)\(|globalThis|ResizeObserver"


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(big_screen, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(big_screen, "LOOKS_AT_A_PAGE", 1)


def test_the_style_and_the_script_keep_to_what_chromium_53_knows():
    """ESLint holds the script's syntax."""
    css = re.sub(r"/\*.*?\*/", "", (STATIC / "tv.css").read_text(encoding="utf-8"))
    rules = re.findall(r"([^{}]*)\{([^{}]*)\}", css)
    selectors, declared = (" ".join(each) for each in zip(*rules, strict=True))
    assert set(re.findall(r"([\w-]+):", declared)) <= set(OLD_PROPERTIES.split())
    assert set(re.findall(r"([\w-]+)\(", declared)) <= set(OLD_FUNCTIONS.split())
    assert set(re.findall(r":([\w-]+)", selectors)) <= set(OLD_PSEUDOS.split())
    assert set(re.findall(r"[ (-][\d.]+([a-z]+)", declared)) <= set(OLD_UNITS.split())
    assert re.findall(r"@[^{]*", css) == ["@media (max-aspect-ratio: 16/9) "]
    assert not re.search(NEW_VALUES, declared)
    assert not re.search(NEW_IN_SCRIPTS, (STATIC / "tv.js").read_text(encoding="utf-8"))


@in_asyncio
async def test_it_loads_nothing_of_the_players_page():
    async with open_web_stage() as stage, aiohttp.ClientSession() as http:
        page = await (await http.get(f"http://{stage.address}/tv")).text()
    assert re.findall(r'(?:src|href)="(/.*?)"', page) == ["/icon.svg", "/tv.css", "/tv.js"]
    assert "module" not in page


@in_asyncio
async def test_kept_and_finished_tables_are_neither_listed_nor_watched():
    rows = row(1, kept=True), row(2, status="finished"), row(3), row(4, status="waiting")
    async with open_web_stage() as stage, aiohttp.ClientSession(f"http://{stage.address}") as http:
        stage.answers[ListTables] = Tables(rows)
        stage.answers[Watch] = TableListed(row(5))
        tv = await open_page(http, {}, tv=True)
        await tv.shows("table 5")
        assert re.findall(r"table (\d)", tv.regions["side"]) == ["3", "4", "5"]
        assert "not started" in tv.regions["side"]
        assert {each.table for each in stage.requests if isinstance(each, Watch)} == {3}


@pytest.mark.parametrize("change", [{"kept": True}, {"status": "finished"}])
@in_asyncio
async def test_it_moves_on_at_once_from_a_game_that_stops(change, hurried, monkeypatch):
    monkeypatch.setattr(big_screen, "LOOKS_AT_A_TABLE", 10**6)
    async with open_web_stage() as stage, aiohttp.ClientSession(f"http://{stage.address}") as http:
        tv_scenes.evening(stage)
        stage.answers[Leave] = TableListed(row(7))
        tv = await open_page(http, {}, tv=True)
        await tv.until(lambda: "meld" in tv.regions["stage"] and "table 1" in tv.regions["side"])
        stage.say(replace(stage.table, **change), TableListed(row(1, **change)))
        await tv.shows("table 7")
        assert "table 1" not in "".join(tv.regions.values())


@in_asyncio
async def test_the_felt_does_not_flash_empty_between_two_tables(monkeypatch):
    time_is_up = asyncio.Event()

    async def move_on_once(screen):
        await time_is_up.wait()
        screen._look(move_on=True)
        await asyncio.Future()

    monkeypatch.setattr(big_screen.BigScreen, "_look_around", move_on_once)
    async with open_web_stage() as stage, aiohttp.ClientSession(f"http://{stage.address}") as http:
        tv_scenes.evening(stage)
        stage.answers[Leave] = Left("left")
        stage.answers[Watch] = replace(stage.table, table=2)
        stage.answers[ListTables] = view_of(stage.game, None)  # so that it comes a little later
        tv, felts = await open_page(http, {}, tv=True), []
        await tv.shows("Graciela")
        time_is_up.set()
        await tv.until(lambda: felts.append(tv.regions["stage"]) or "table 2" in felts[-1])
        assert all("meld" in felt for felt in felts)


@in_asyncio
async def test_it_follows_the_tables_again_after_the_server_was_away():
    async with open_web_stage() as stage, aiohttp.ClientSession(f"http://{stage.address}") as http:
        tv_scenes.evening(stage)
        tv = await open_page(http, {}, tv=True)
        await tv.shows("Graciela")
        stage.clear()
        stage.answers[ListTables] = Tables((row(1), row(9)))
        stage.links[0].close()
        await tv.shows("table 9")
        assert "Graciela" not in tv.regions["side"]


@in_asyncio
async def test_every_table_and_place_comes_round_under_the_rounds_name(hurried):
    async with open_web_stage() as stage, aiohttp.ClientSession(f"http://{stage.address}") as http:
        tv_scenes.round_in_play(stage)
        tv = await open_page(http, {}, tv=True)
        for text in (*(f"table {n} " for n in range(2, 16)), *(f"<i>{n}<" for n in range(1, 61))):
            await tv.until(lambda text=text: text in tv.regions["side"])
            assert "Round 9 of 10" in tv.regions["side"]


@needs_browser
@pytest.mark.parametrize(("language", "names"), [("es", TV_SCENES), ("en", WORDY), ("ru", WORDY)])
@in_asyncio
async def test_nothing_is_cut_off_and_a_tournament_shows_everybody_at_once(language, names):
    async with open_browser() as browser:
        for name in names:
            async with open_web_stage() as stage:
                selectors = TV_SCENES[name](stage)
                tv = await browser.phone(stage.address, "/tv", size=LAPTOP, locale=language)
                await tv.wait(f"() => {selectors}.every(each => document.querySelector(each))")
                for width, height in (*TELEVISIONS, (1024, 768)):
                    await tv.page.set_viewport_size({"width": width, "height": height})
                    await tv.page.evaluate("dispatchEvent(new Event('resize'))")
                    assert await tv.page.evaluate(TV_LAYOUT.read_text("utf-8")) == [], (name, width)
                if await tv.page.locator(".everybody").count():
                    shown = await tv.page.locator(".everybody bdi").count()
                    assert shown == len(stage.news[0].standings)
                await tv.close()


@needs_browser
@in_asyncio
async def test_it_comes_back_with_its_stored_password_and_reloads_after_an_upgrade(monkeypatch):
    stored = {"name": "loba.screen", "value": json.dumps({"password": "mate"})}
    async with open_browser() as browser, open_web_stage() as stage:
        state = {"origins": [{"origin": f"http://{stage.address}", "localStorage": [stored]}]}
        tv = await browser.phone(stage.address, "/tv", size=LAPTOP, storage_state=state)
        await tv.until("Scan to come in")
        assert stage.requests[0].password == "mate"
        tv_scenes.evening(stage)
        await tv.page.evaluate("socket.close()")
        await tv.until("Graciela")
        assert await tv.page.locator("#offline").is_hidden()
        monkeypatch.setattr(tab, "VERSION", "newer")
        async with tv.page.expect_request("**/tv"):
            stage.say(TableListed(row(3)))
        await tv.close()  # a page that is still loading would miss its server


@needs_browser
@in_asyncio
async def test_a_browser_that_is_too_old_for_the_players_page_is_told_so():
    css = (STATIC / "base.css").read_text(encoding="utf-8")
    async with open_browser() as browser, open_web_stage() as stage:
        phone = await browser.phone(stage.address, locale="es", java_script_enabled=False)
        assert await phone.page.locator("#too-old").is_hidden()
        for needed in ("1dvh", "1cqw"):
            older = css.replace(needed, f"{needed[0]}unknown")
            await phone.page.route(
                "**/base.css",
                lambda route, _, css=older: route.fulfill(content_type="text/css", body=css),
            )
            await phone.page.reload()
            await phone.until("muy viejo")
