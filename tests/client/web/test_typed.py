"""Nothing that is typed on a page is lost or misread."""

import json

import pytest

from loba_protocol.lobby import Chat, ChatHistory, Create, Join, ListTables, Say, TableRow, Tables
from tests.support.browser import needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.stage import position
from tests.support.web_stage import open_web_stage
from tests.support.web_visit import inside, sent

STAKE, LENGTH = (f'.setting[data-key="{field}"] input' for field in ("stake", "max_hands"))
FAMILY = "👨\u200d👩\u200d👧 👍🏽 🇦🇷 ❤\ufe0f"

pytestmark = needs_browser


@in_asyncio
async def test_a_form_reads_numbers_in_its_language_and_never_goes_on_past_a_refused_one():
    async with inside(locale="es-AR") as (stage, phone):
        await phone.tap("new")
        await phone.page.fill(STAKE, "1.000")
        await phone.page.fill(LENGTH, "150")
        await phone.tap("submit")
        await phone.page.wait_for_selector(f"{LENGTH}[aria-invalid]")
        await phone.page.dispatch_event('[data-do="submit"]', "click")
        refusal = await phone.page.inner_text("#dialog .refusal")
        assert "de 0 a 100" in refusal and "max_hands" not in refusal
        await phone.page.fill(LENGTH, "15")
        await phone.page.locator(LENGTH).blur()
        await phone.page.dispatch_event('[data-do="submit"]', "click")
        [opened] = await sent(stage, Create)
        assert (opened.rules["stake"], opened.rules["max_hands"]) == (1000, 15)


@in_asyncio
async def test_a_half_filled_form_outlasts_a_reload():
    async with inside() as (_, phone):
        await phone.tap("new")
        await phone.page.fill(STAKE, "25")
        await phone.page.tap('.one-of [data-key="argentina"]')
        await phone.page.wait_for_selector(chosen := '[data-key="argentina"][aria-pressed="true"]')
        await phone.page.reload()
        await phone.page.wait_for_selector(chosen)
        assert await phone.page.input_value(STAKE) == "25"


@in_asyncio
async def test_an_invitation_and_a_half_typed_name_outlast_a_reload():
    async with open_browser() as browser, open_web_stage() as stage:
        stage.answers[ListTables] = Tables((TableRow(3, ("Beto",), 5, "basic", "waiting"),))
        phone = await browser.phone(stage.address, "/#table=3")
        await phone.page.fill("#answer", "Ana")
        await phone.page.reload()
        assert await phone.page.input_value("#answer") == "Ana"
        await phone.page.tap(".question .main")
        assert [each.table for each in await sent(stage, Join)] == [3]


@in_asyncio
async def test_a_line_of_chat_stays_until_the_server_has_it_and_keeps_its_emoji():
    async with inside(position("6s 7s")) as (stage, phone):
        stage.ignored = Say
        await phone.page.tap("#chat-button")
        await phone.page.fill("#say", FAMILY)
        await phone.page.press("#say", "Enter")
        await sent(stage, Say)
        await phone.page.reload()
        await phone.page.wait_for_selector("#say")
        assert await phone.page.input_value("#say") == FAMILY
        stage.ignored = ()
        await phone.page.press("#say", "Enter")
        await phone.wait("() => !document.getElementById('say').value")
        assert (await sent(stage, Say))[-1] == Say(FAMILY)
        stage.say(Chat("Ana", FAMILY, 1))
        await phone.until(FAMILY, ".talk")


@in_asyncio
async def test_earlier_chat_comes_back_though_somebody_has_spoken_first():
    async with inside(position("6s 7s")) as (stage, phone):
        stage.say(Chat("Beto", "before", 1))
        await phone.page.wait_for_selector(".said", state="attached")
        stage.news = [ChatHistory((Chat("Beto", "after", 2),))]
        await phone.page.reload()
        await phone.page.wait_for_selector(".talk .said", state="attached")
        lines = await phone.page.locator(".talk .said > bdi").all_text_contents()
        assert lines == ["before", "after"]


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("chat", json.dumps({"lines": [{"name": "Beto", "text": "half \ud83d", "id": 1}]})),
        ("chat", json.dumps("long " * 20_000)),
        ("learning", "[" * 2000 + "]" * 2000),
        ("bookmark", '{"table": 123456789012345678901, "watching": true}'),
        ("window", "w" * 100),
    ],
    ids=["half an emoji", "too long", "too deep", "too large", "a long name"],
)
@in_asyncio
async def test_damaged_storage_locks_nobody_out(part, damage):
    async with inside() as (_, phone):
        script = f"sessionStorage.setItem('loba.{part}', {json.dumps(damage)})"
        await phone.page.add_init_script(script)
        await phone.page.reload()
        await phone.until_scene("lobby")
        assert await phone.page.locator("#answer").count() == 0
