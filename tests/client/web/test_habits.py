"""The page among a phone's habits, and among people."""

import pytest
from msgspec.structs import replace

from loba_common import Discard, Draw, EndTurn, PutDown
from loba_protocol.lobby import Chat, Leave, Say
from tests.support.browser import needs_browser
from tests.support.display import in_asyncio
from tests.support.scenes import FIFTEEN_MELDS, full_table
from tests.support.stage import cards, position
from tests.support.web_visit import inside, sent

HAND = "6s 7s 8s 2h 8h Jc 3d 9d Ad"
RANK_SIZES = """() => [".hand", ".meld"].map((at) =>
    parseFloat(getComputedStyle(document.querySelector(`${at} .face b`)).fontSize))"""
CONTRAST = """async (png) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const bytes = [...canvas.getImageData(0, 0, image.width, image.height).data];
    const light = bytes.filter((_, at) => at % 4 == 1).map((green) => (green / 255) ** 2.2 + 0.05);
    return Math.max(...light) / Math.min(...light);
}"""

pytestmark = needs_browser


@in_asyncio
async def test_back_closes_what_is_open_and_stays_at_the_table():
    async with inside(position(HAND)) as (stage, phone):
        for opener, opened in (("menu", "#dialog[open]"), ("chat", "#say")):
            await phone.tap(opener)
            await phone.page.wait_for_selector(opened)
            await phone.page.evaluate("history.back()")
            await phone.page.wait_for_selector(opened, state="hidden")
        await phone.page.evaluate("history.back()")
        await phone.until("To leave it, use the menu")
        assert stage.address in phone.page.url and Leave() not in stage.requests


@in_asyncio
async def test_a_drag_that_is_let_go_elsewhere_is_called_off():
    async with inside(position(HAND, melds=["5h 6h 7h"])) as (stage, phone):
        for elsewhere in (".melds", "#meld-0", "#top", "#status"):
            await phone.drag("#stock", elsewhere)
        await phone.drag("#pile", ".hand")
        assert await sent(stage, Draw) == [Draw("discard")]


@in_asyncio
async def test_keys_that_are_typed_ahead_are_played_in_order():
    async with inside(position(HAND), size=(1280, 720)) as (stage, phone):
        keys = "s 1 2 3 Enter 1 x"
        press = "(key) => document.dispatchEvent(new KeyboardEvent('keydown', { key }))"
        await phone.page.evaluate(f"(keys) => keys.forEach({press})", keys.split())
        await sent(stage, Discard)
        assert stage.moves == [Draw("stock"), PutDown(cards("6s 7s 8s")), Discard("2h")]


@pytest.mark.parametrize("key", "<>")
@in_asyncio
async def test_space_after_moving_a_card_is_about_that_card(key):
    async with inside(position(HAND), size=(1280, 720)) as (stage, phone):
        await phone.page.focus('[data-do="card:3"]')
        await phone.page.keyboard.press("Space")
        await phone.page.wait_for_selector(chosen := '.hand [aria-pressed="true"]')
        await phone.page.keyboard.press(key)
        await phone.page.wait_for_selector(f'{chosen}:not([data-do="card:3"])')
        await phone.page.keyboard.press("Space")
        await phone.page.wait_for_selector(chosen, state="detached")
        assert stage.moves == []


@in_asyncio
async def test_under_the_sheet_a_turn_can_be_ended_with_one_card_left():
    game = position("4s 4h 4c 9d", preset="sheet", phase="play")
    async with inside(game) as (stage, phone):
        await phone.tap("propose:0")
        await phone.tap("play")
        await phone.find("discard").wait_for()
        await phone.tap("end_turn")
        assert await sent(stage, EndTurn)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@in_asyncio
async def test_the_main_button_can_be_read_where_dark_pages_are_forced(scheme):
    async with inside(position(HAND), color_scheme=scheme) as (_, phone):
        await phone.page.evaluate("document.documentElement.dataset.theme = 'light'")
        tools = await phone.page.context.new_cdp_session(phone.page)
        await tools.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
        picture = await phone.page.locator(".main span").screenshot()
        assert await phone.page.evaluate(CONTRAST, list(picture)) > 4.5


@in_asyncio
async def test_melds_use_the_felt_and_large_cards_are_larger():
    async with inside(position(HAND, melds=["3s 4s 5s 6s 7s 8s 9s"])) as (stage, phone):
        assert (await phone.page.evaluate(RANK_SIZES))[1] >= 20
        stage.set_table(full_table(FIFTEEN_MELDS))
        await phone.page.wait_for_selector("#meld-14")
        usual = await phone.page.evaluate(RANK_SIZES)
        await phone.open_from_menu("settings")
        await phone.page.dispatch_event('[data-key="large_cards"] .value', "click")
        await phone.wait(f"() => ({RANK_SIZES})()[1] > {usual[1]}")
        assert (await phone.page.evaluate(RANK_SIZES))[0] > 1.2 * usual[0]


@in_asyncio
async def test_the_screen_stays_on_at_a_table():
    async with inside() as (stage, phone):
        noting = "async (kind) => { window.held = kind; }"
        await phone.page.evaluate(f"() => {{ navigator.wakeLock.request = {noting}; }}")
        stage.set_table(position(HAND))
        assert await phone.wait("() => window.held") == "screen"


@in_asyncio
async def test_a_reaction_is_one_tap_and_shows_at_the_seat_in_the_readers_language():
    async with inside(position(HAND, turn=1), locale="es") as (stage, phone):
        await phone.tap("react:laugh")
        assert [each.reaction for each in await sent(stage, Say)] == ["laugh"]
        stage.say(Chat("Beto", "Well played!", 1, "nice"))
        await phone.until("¡Bien jugado!", "#seat-1")


@in_asyncio
async def test_each_seat_shows_its_last_turn_and_a_last_card_and_chat_hides_none_of_it():
    game = position(HAND, melds=["5h 6h 7h"], seats=4, turn=1)
    game = replace(game, hands=(*game.hands[:3], cards("Ah")))
    async with inside(game) as (stage, phone):
        await phone.page.tap("#chat-button")
        for seat in (1, 2, 3):
            stage.other_plays(seat, Draw("stock"))
            stage.other_plays(seat, Discard(min(stage.game.hands[seat])))
        await phone.until("Your turn")
        assert [text[:11] for text in await phone.page.locator(".did").all_inner_texts()] == [
            "drew, threw"
        ] * 3
        assert await phone.page.inner_text(".last .held") == "last card!"
        top = (await phone.page.locator("#side").bounding_box())["y"]
        for part in ("#seat-3", "#meld-0", "#pile", "#status"):
            box = await phone.page.locator(part).bounding_box()
            assert box["y"] + box["height"] <= top


@in_asyncio
async def test_the_offline_banner_is_in_the_chosen_language():
    async with inside() as (_, phone):
        await phone.open_from_menu("settings")
        await phone.page.dispatch_event('[data-key="language"] .value', "click")
        await phone.page.wait_for_selector('html[lang="es"]')
        assert "Reconnecting" not in await phone.page.text_content("#offline")
