from loba_client.web import big_screen
from loba_protocol.lobby import ListTables, TableRow, Tables
from tests.support import tournament_samples
from tests.support.browser import LAPTOP, needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.scenes import LONG_NAMES
from tests.support.web_stage import open_web_stage

_FITS = "room => room.scrollHeight <= room.clientHeight"


@needs_browser
@in_asyncio
async def test_standings_take_turns_with_the_tables_and_then_the_champion_stays(monkeypatch):
    monkeypatch.setattr(big_screen, "LOOK_SECONDS", 0.2)
    monkeypatch.setattr(big_screen, "LOOKS_AT_A_TABLE", 1)
    rows = (TableRow(n, LONG_NAMES, 5, "basic", "playing", (9,) * 5, 2) for n in range(101, 116))
    async with open_browser() as browser, open_web_stage() as stage:
        stage.answers[ListTables] = Tables(tuple(rows))
        tv = await browser.phone(stage.address, "/tv", size=LAPTOP)
        await tv.until_scene("tv")
        stage.say(tournament_samples.tournament(LONG_NAMES, "playing", me=False, seconds=600))
        for text in ("10 min left", "Jugador 59", "table 115"):
            await tv.wait(f"() => document.getElementById('room').textContent.includes('{text}')")
            assert await tv.page.locator("#room").evaluate(_FITS)
        stage.say(
            tournament_samples.tournament(LONG_NAMES, "finished", me=False, champion=LONG_NAMES[0])
        )
        await tv.until(f"Champion: {LONG_NAMES[0]}")
        assert await tv.page.locator("#room").evaluate(_FITS)
