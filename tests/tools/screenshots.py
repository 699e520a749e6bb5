"""Pictures of every screen of the page, to look through after a change to it.

python -m tests.tools.screenshots FOLDER [SCENE ...] [--size 640x360] [--lang ru] [--dark]
"""

import argparse
import asyncio
from pathlib import Path

from tests.support.browser import open_browser
from tests.support.web_scenes import WEB_SCENES
from tests.support.web_stage import open_web_stage


async def shoot(args):
    size = tuple(map(int, args.size.split("x")))
    looks = {"locale": args.lang, "color_scheme": "dark" if args.dark else "light"}
    async with open_browser() as browser:
        for name in args.scenes or ["entrance", *WEB_SCENES]:
            async with open_web_stage() as stage:
                phone = await browser.phone(
                    stage.address, size=size, reduced_motion="reduce", **looks
                )
                await phone.page.wait_for_selector("#answer")
                if name != "entrance":
                    await phone.answer("Ana")
                    await phone.until_scene("lobby")
                    await WEB_SCENES[name](stage, phone)
                await phone.page.screenshot(path=args.folder / f"{name}.png")
                await phone.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=", ".join(WEB_SCENES))
    parser.add_argument("--size", default="360x640")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--dark", action="store_true")
    asyncio.run(shoot(parser.parse_args()))
