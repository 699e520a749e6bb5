from tests.support.browser import needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.stage import position
from tests.support.web_stage import open_web_stage


@needs_browser
@in_asyncio
async def test_impatient_taps_do_not_hide_a_link_that_answers_nothing():
    async with open_browser() as browser, open_web_stage(position("6s 7s 8s")) as stage:
        phone = await browser.phone(stage.address, name="Ana")
        await phone.until_scene("table")
        await phone.page.clock.install()
        await phone.page.clock.pause_at(2**32)
        await phone.page.evaluate(
            """() => {
                const close = WebSocket.prototype.close;
                WebSocket.prototype.send = function () { this.onmessage = null; };
                WebSocket.prototype.close = function () { window.gaveUp = true; close.call(this); };
            }"""
        )
        for _ in range(4):
            await phone.find("card:0").dispatch_event("click")
            await phone.page.clock.run_for(1000)
        assert await phone.page.evaluate("window.gaveUp")
