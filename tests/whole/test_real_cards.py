"""A game with real cards, on a real server: from a phone, and by the plain client's commands."""

import re
import struct
import zipfile

from tests.support.browser import needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer
from tests.support.solo_page import solo_page

CODE = "the-organizers-code"


async def keys(phone, typed):
    for key in typed.split():
        await phone.tap(f"key:{key}")


async def press(phone, *buttons):
    """Taps so quick, on one spot, would be taken for double ones."""
    for text in buttons:
        button = phone.page.locator("#dialog button", has_text=re.compile(f"^{text}", re.I))
        await button.dispatch_event("click")


async def downloaded(phone, tap):
    async with phone.page.expect_download() as coming:
        await tap
    return await (await coming.value).path()


@needs_browser
@in_asyncio
async def test_from_a_scorepad_to_a_picture_through_a_lock_and_a_restart(tmp_path):
    (tmp_path / "organizer.code").write_text(CODE)
    with RealServer(tmp_path) as server:
        async with open_browser() as browser:
            ana = await browser.phone(server.address, name="Ana")
            beto = await browser.phone(server.address, name="Beto")
            await ana.until("Beto")
            await ana.tap("scorepad")
            await ana.choose("Type names")
            await ana.answer("Ana, Beto, Abuela")
            await ana.choose("Go on with")
            await ana.page.locator('.one-of [data-key="argentina"]').tap()
            await ana.page.wait_for_selector('[data-key="argentina"][aria-pressed="true"]')
            await ana.tap("submit")
            await beto.tap("pad:1")

            await ana.tap("out_1")
            await keys(ana, "2 0 + 7 next 1")
            await ana.page.wait_for_selector(".fields [aria-current] b:text-is('1')")
            await ana.page.reload()
            await keys(ana, "5 next")
            await beto.until("+27", "#dialog")
            server.restart()
            await ana.page.reload()
            await ana.tap("correct:1:2")
            await keys(ana, "5 1 next")
            await beto.until("+51", "#dialog")

            await press(ana, "More", "Stop here", "Finish, won by Ana")
            await beto.tap("agree")
            await ana.until("Not yet confirmed by Abuela.")
            await beto.tap("share")
            await beto.page.wait_for_selector('.poster img[src^="data:image/png"]')
            picture = await downloaded(beto, beto.page.tap('[data-here="picture"]'))
            assert struct.unpack(">4x8xI", picture.read_bytes()[4:20]) == (1080,)
            await beto.page.emulate_media(media="print")
            assert (await beto.page.inner_text("body")).split()[0] == "LOBA"
            assert "3. Abuela\t51" in await beto.page.inner_text("#paper")

            eva = await browser.phone(server.address, f"/#organizer={CODE}", name="Eva")
            await eva.tap("confirm")
            await press(eva, "Confirm for all")
            await ana.page.get_by_text("Not yet confirmed").wait_for(state="detached")
            await eva.tap("close")
            await eva.tap("organize")
            await press(eva, "The club's book")
            export = zipfile.ZipFile(await downloaded(eva, press(eva, "Download everything")))
            assert "Abuela" in export.read("games.csv").decode()
            assert "loba.xlsx" in export.namelist()


def test_by_commands_alone_and_corrected(tmp_path):
    with PipedClient(tmp_path, "--solo", "--name", "Ana") as ana:
        ana.until("Your hand|'s turn|drew|took")
        ana.type("scorepad Ana, Tío Beto, Caro; argentina stake=10", "score 12 out")
        ana.until("Give a number for each of Ana, Tío Beto, Caro")
        ana.type("score 1,5 out 3", "score 10 + 5 out 120")
        ana.until("Give Ana's points as a whole number")
        ana.until("Caro may re-enter on 15, for 10 chips")
        ana.type("correct 1 105 bonus 120", "pad")
        ana.type(ana.until(r"(\d)\. finish")[1], "1", "club all")
        ana.until(r"Tío Beto: 1 game, 1 won, -10.0 points a hand, chips \+20")
        ana.type("scorepad Eva, Flor", "pad", "result 2")
        ana.type(ana.until(r"(\d)\. put right")[1], "1", "correct 1 out 105 120", "pad")
        ana.type(ana.until(r"(\d)\. save")[1], "1", "debts")
        ana.until("Tío Beto owes Ana 10 chips")


@needs_browser
@in_asyncio
async def test_one_person_alone_keeps_a_score_and_finds_it_again_the_next_day(tmp_path):
    async with open_browser() as browser:
        async with solo_page(browser, tmp_path) as (phone, _):
            await press(phone, "Keep score", "Type names")
            await phone.answer("Ana, Beto")
            await press(phone, "Go on with", "Open the scorepad", "Ana")
            await keys(phone, "7 next")
            await phone.until("+7")
        async with solo_page(browser, tmp_path) as (phone, _):
            await press(phone, "More", "Stop here", "Finish, won by Ana")
            await phone.until("real cards", "#dialog")
            assert "confirmed" not in await phone.page.inner_text("#dialog")
