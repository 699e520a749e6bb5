"""The README's picture of the page: a seeded game, stopped where it is worth showing."""

from loba_common import PRESETS, PutDown, apply, legal_moves, new_game, view_of, with_options
from loba_server.bots import choose
from tests.support.browser import open_browser
from tests.support.web_stage import open_web_stage


def _good_moment():
    rules = with_options(PRESETS["basic"], {"max_hands": 8, "stake": 10})
    for seed in range(100):
        game = new_game(rules, 4, b"picture %d" % seed)
        while game.hand_no < 4 and game.winner is None:
            view = view_of(game, seat := game.awaited[0])
            if seat == 0 and len(view.hand) == 10 and len(view.melds) > 4 and game.hand_no > 1:
                plays = legal_moves(rules, view)
                if any(isinstance(play, PutDown) for play in plays):
                    return game
            game = apply(game, seat, choose("easy", rules, view, game.log))
    raise SystemExit("No deal gave a table worth showing.")


async def take_picture(path):
    looks = {"size": (375, 667), "device_scale_factor": 2, "reduced_motion": "reduce"}
    async with open_browser() as browser, open_web_stage(_good_moment()) as stage:
        phone = await browser.phone(stage.address, name="Ana", **looks)
        await phone.tap("propose:0")
        await phone.find("play").wait_for()
        await phone.page.screenshot(path=path)
