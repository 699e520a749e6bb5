"""A turn on the page, by tap, drag and keys."""

import asyncio

from msgspec.structs import replace

from loba_common import Discard, Draw, EndTurn, LayOff, MoveTop, PutDown, Swap
from loba_common.advice import Advice, Fact
from loba_protocol.lobby import Chat, Create, Say
from loba_protocol.tables import Hint
from tests.support.browser import needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.stage import cards, position
from tests.support.web_stage import open_web_stage
from tests.support.web_visit import inside

HAND = "6s 7s 8s 2h 8h Jc 3d 9d Ad"
STOCK = Draw("stock")

pytestmark = needs_browser


def card(index):
    return f'[data-do="card:{index}"]'


async def holds(phone, count):
    await phone.wait(f"() => document.querySelectorAll('.hand .card').length == {count}")


@in_asyncio
async def test_a_plain_turn_is_three_taps_and_cards_fly():
    async with inside(position(HAND)) as (stage, phone):
        await phone.page.evaluate(
            """() => {
                const animate = Element.prototype.animate;
                window.flown = [];
                Element.prototype.animate = function (...how) {
                    flown.push(this.ariaLabel);
                    return animate.apply(this, how);
                };
            }"""
        )
        await phone.page.tap("#stock")
        await holds(phone, 10)
        await phone.tap("card:3")
        await phone.tap("discard")
        await phone.until("Beto is playing")
        assert stage.moves == [STOCK, Discard("2h")]
        assert {"2 of clubs", "2 of hearts"} <= set(await phone.page.evaluate("flown"))
        assert "you threw 2 of hearts" in await phone.page.text_content("#told")


@in_asyncio
async def test_the_main_button_leads_through_a_hint_that_hides_no_meld():
    game = position("Ks Kh 8h 9h 3d", melds=["5h 6h 7h"])
    turn = Draw("discard"), PutDown(cards("Ks Kh Kd")), LayOff(0, "8h", "high"), Discard("9h")
    async with inside(game) as (stage, phone):
        page, facts = phone.page, (Fact("makes", "Kd", turn[1].cards),)
        stage.say(Hint(game.seq, Advice(turn[0], facts, turn=turn, next_best=(STOCK,))))
        box = await (await page.wait_for_selector(".advice")).bounding_box()
        assert box["y"] + box["height"] <= (await page.locator(".melds").bounding_box())["y"]
        marks = [await page.locator(f"{at} .step").all_inner_texts() for at in ("#pile", ".meld")]
        assert marks == [["1"], ["3"]]
        assert sorted(await page.locator(".hand .step").all_inner_texts()) == ["2", "2", "3", "4"]
        # The last card could be laid off too, which the button would otherwise offer.
        for name, left in (("take", 6), ("play", 3), ("play", 2), ("discard", 1)):
            # Real taps, this fast, would be taken for double ones.
            await page.dispatch_event(f'.main[data-do="{name}"]', "click")
            await holds(phone, left)
        assert stage.moves == list(turn)


@in_asyncio
async def test_dragging_arranges_melds_lays_off_and_discards():
    async with inside(position(HAND, melds=["5h 6h 7h"])) as (stage, phone):
        await phone.drag("#pile", card(0))
        await holds(phone, 10)
        await phone.drag(card(9), card(3))
        await phone.page.wait_for_selector(f'{card(3)} [aria-label="king of diamonds"]')
        for index in range(2):
            await phone.drag(card(index), ".melds")
            await phone.page.wait_for_selector(f'{card(index)}[aria-pressed="true"]')
        await phone.drag(card(2), ".melds")
        await holds(phone, 7)
        await phone.drag(card(2), "#meld-0")
        await holds(phone, 6)
        await phone.drag(card(0), "#pile")
        await phone.until("Beto is playing")
        plays = [PutDown(cards("6s 7s 8s")), LayOff(0, "8h", "high")]
        assert stage.moves == [Draw("discard"), *plays, Discard("Kd")]


@in_asyncio
async def test_the_sheets_turn_by_tap_drag_and_keys():
    game = position("4s 9h Kd", preset="sheet")
    async with inside(game) as (stage, phone):
        await phone.tap("bury")
        await phone.tap("end_turn")
        await phone.until("Beto is playing")
        stage.set_table(replace(game, seq=stage.game.seq + 1))
        await phone.find("bury").wait_for()
        await phone.drag("#stock", card(0))
        await phone.until("nobody draws")
        await phone.drag("#stock", "#pile")
        await phone.until("so end your turn")
        await phone.page.keyboard.press("n")
        await phone.until("Beto is playing")
        assert stage.moves == [MoveTop("bottom"), EndTurn(), MoveTop("discard"), EndTurn()]


@in_asyncio
async def test_a_card_dragged_onto_its_joker_is_swapped_for_it():
    melds, options = ["4s 4h 4c", "5d joker 7d"], {"joker_swap": "yes"}
    game = position("6d 9d", melds=melds, options=options, phase="play")
    async with inside(game) as (stage, phone):
        await phone.drag(card(0), "#meld-1")
        await phone.page.wait_for_selector('.hand [aria-label="joker"]')
        assert stage.moves == [Swap(1, "6d")]


@in_asyncio
async def test_a_double_tap_on_the_pile_does_not_throw_the_chosen_card():
    async with inside(position(HAND)) as (stage, phone):
        await phone.page.clock.install()
        await phone.page.clock.pause_at(2**32)
        await phone.tap("card:0")
        await phone.page.wait_for_selector('[aria-pressed="true"]')
        box = await phone.page.locator("#pile").bounding_box()
        for _ in range(2):
            await phone.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
            await phone.find("card:9").wait_for()
        await phone.tap("card:1")
        await phone.until("Choose more cards")
        assert stage.moves == [Draw("discard")]


@in_asyncio
async def test_talk_and_stray_sentences_make_no_move_and_typing_survives_others_moves():
    async with inside(position(HAND)) as (stage, phone):
        await phone.page.keyboard.type("tsd 1x")
        stage.say(Chat("Beto", "your go"))
        await phone.until("your go", "#log")
        await phone.page.keyboard.type(" ok\n")
        await phone.page.keyboard.press("Escape")
        await phone.page.wait_for_selector("#log", state="hidden")
        await phone.page.keyboard.type("al fin, sd")
        await phone.tap("card:0")
        await phone.page.wait_for_selector('[aria-pressed="true"]')
        assert (stage.moves, Say("sd 1x ok") in stage.requests) == ([], True)


@in_asyncio
async def test_the_turn_is_told_by_sound_vibration_and_title_until_each_is_turned_off():
    async with inside(game := position(HAND, turn=1)) as (stage, phone):
        await phone.page.evaluate(
            """() => {
                window.alerts = new Set();
                navigator.vibrate = () => alerts.add("vibration");
                OscillatorNode.prototype.start = () => alerts.add("sound");
                OscillatorNode.prototype.stop = () => {};
            }"""
        )

        async def alerts_on_her_turn():
            stage.set_table(game)
            await phone.until("Beto is playing")
            await phone.page.evaluate("alerts.clear()")
            for move in (STOCK, Discard("2c")):
                stage.other_plays(1, move)
            await phone.until("Your turn")
            title = ["title"] if "Your turn" in await phone.page.title() else []
            return sorted(await phone.page.evaluate("[...alerts]") + title)

        assert await alerts_on_her_turn() == ["sound", "title", "vibration"]
        for setting, left in (
            ("sound", ["title", "vibration"]),
            ("vibration", ["title"]),
            ("tab_title", []),
        ):
            await phone.open_from_menu("Settings")
            await phone.page.tap(f'[data-key="{setting}"] .value')
            await phone.until("off", f'[data-key="{setting}"]')
            await phone.tap("close")
            assert await alerts_on_her_turn() == left


@in_asyncio
async def test_a_learner_who_does_as_told_gets_through_the_lessons():
    async with open_browser() as browser, open_web_stage() as stage:
        phone = await browser.phone(stage.address)
        await phone.tap("learn")
        await phone.until("Tap the stock")
        await phone.page.tap("#stock")
        await phone.until("PIERNA")
        for suit in ("spades", "hearts", "clubs"):
            await phone.page.tap(f'.hand [aria-label="4 of {suit}"]', position={"x": 9, "y": 9})
        await phone.tap("play")
        await phone.until("Every turn ends with a discard")
        await phone.open_from_menu("leave the tutorial")
        await phone.answer("Ana")
        await phone.until_scene("lobby")


@in_asyncio
async def test_the_melds_that_a_card_fits_light_up_and_a_tap_picks_one():
    game = position("8h Kc 2s", melds=["5h 6h 7h", "2s 2h 2d", "8s 8c 8d"], phase="play")
    async with inside(game) as (stage, phone):
        await phone.tap("card:1")
        await phone.page.wait_for_selector("[data-lit]")
        lit = await phone.page.locator("[data-lit]").evaluate_all("all => all.map((m) => m.id)")
        assert lit == ["meld-0", "meld-2", "pile"]
        await phone.tap("meld:2")
        await phone.page.wait_for_selector("[data-lit]", state="detached")
        assert stage.moves == [LayOff(2, "8h")]


@in_asyncio
async def test_the_tap_after_a_quick_drag_counts():
    async with inside(position(HAND)) as (_, phone):
        await phone.drag(card(0), card(4))
        await phone.tap("menu")
        await phone.until("Settings", "#dialog")


@in_asyncio
async def test_a_card_in_the_air_takes_no_touch_from_the_one_under_it():
    async with inside(position(HAND)) as (_, phone):
        await phone.page.evaluate(
            """() => {
                const animate = Element.prototype.animate;
                Element.prototype.animate = function (...how) {
                    animate.apply(this, how).pause();
                };
            }"""
        )
        await phone.drag(card(8), card(0))
        await phone.page.wait_for_selector(f'{card(0)} [aria-label="ace of diamonds"]')
        touched = await phone.page.locator(".hand .card").evaluate_all(
            """cards => cards.map(card => {
                const { x, y } = card.getBoundingClientRect();
                return document.elementFromPoint(x + 20, y + 30).closest(".card").dataset.do;
            })"""
        )
        assert touched == [f"card:{index}" for index in range(9)]


@in_asyncio
async def test_the_tap_that_ends_the_typing_of_a_number_is_not_lost():
    async with open_browser() as browser, open_web_stage() as stage:
        phone = await browser.phone(stage.address, name="Ana")
        await phone.tap("new")
        await phone.choose("More options")
        await phone.choose("Scoring")
        # The first change adds a count to its group's label, and an item to undo it.
        await phone.page.fill('[data-key="limit"] input', "77")
        await phone.tap("submit")
        await phone.page.locator("#dialog").wait_for(state="hidden")
        while not (sent := [each for each in stage.requests if isinstance(each, Create)]):
            await asyncio.sleep(0.01)
        assert sent[0].rules["limit"] == 77
