"""Show each scene of the big screen in an old Chromium, save pictures, and list what is cut off.

PYTHON is another Python, whose Qt has that Chromium:
    53: Python 3.6, with PyQt5==5.8.2
    83: Python 3.9, with PyQt5==5.15.4 PyQtWebEngine==5.15.4 PyQtWebEngine-Qt5==5.15.2

xvfb-run -s "-screen 0 1920x1080x24" python -m tests.tools.old_chromium PYTHON FOLDER

For 83, set QT_QPA_PLATFORM=offscreen and QT_QUICK_BACKEND=software in place of xvfb-run.
"""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from tests.support.tv_scenes import TELEVISIONS, TV_LAYOUT, TV_SCENES
from tests.support.web_stage import open_web_stage

_VIEWER = Path(__file__).with_name("qt_viewer.py")
_TOLD_SO = "document.elementFromPoint(99, 99).id == 'too-old' ? [] : ['not told that it is old']"


async def look(options, name, url, selectors, faults):
    job = {
        "url": url,
        "language": options.language,
        "size": next(size for size in TELEVISIONS if size[1] == options.height),
        "ready": f"{json.dumps(selectors)}.every(each => document.querySelector(each))",
        "faults": faults,
        "picture": str(options.folder / f"{name}.png"),
    }
    viewer = await asyncio.create_subprocess_exec(options.python, _VIEWER, json.dumps(job))
    return await viewer.wait() == 0


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", default=TV_SCENES)
    parser.add_argument("--language", default="en")
    parser.add_argument("--height", type=int, choices=[h for _, h in TELEVISIONS], default=720)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    layout, passed = TV_LAYOUT.read_text(encoding="utf-8"), []
    for name in options.scenes:
        async with open_web_stage() as stage:
            url, selectors = f"http://{stage.address}/tv", TV_SCENES[name](stage)
            passed.append(await look(options, name, url, selectors, layout))
    async with open_web_stage() as stage:
        url = f"http://{stage.address}/"
        passed.append(await look(options, "players_page", url, ["#too-old"], _TOLD_SO))
    return not all(passed)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
