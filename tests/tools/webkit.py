"""Play a whole game in WebKit, Safari's engine, and save pictures of it.

pip install selenium; apt-get install webkit2gtk-driver xvfb
xvfb-run python -m tests.tools.webkit FOLDER
"""

import shutil
import sys
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service

from tests.support.real_server import PATIENCE_SECONDS, RealServer
from tests.support.web_players import NEXT_STEP

_NOT_YET = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)


def play(driver, address, folder):
    until = WebDriverWait(driver, PATIENCE_SECONDS, 0.05, _NOT_YET).until

    def tap(selector):
        until(lambda _: driver.find_element("css selector", selector).click() or True)

    def due(after=None):
        found = driver.execute_script(f"return ({NEXT_STEP})()")
        return found != after and found

    driver.get(f"http://{address}/")
    until(lambda _: driver.find_element("id", "answer")).send_keys("Ana", Keys.ENTER)
    tap('[data-do="solo"]')
    tap('[data-do="submit"]')
    taps = {"draw": ["#stock"], "play": [".proposal", '.main[data-do="play"]']}
    now, moves = None, 0
    while (now := until(lambda _, last=now: due(last)))["step"] != "over":
        if now["step"] == "play":
            driver.save_screenshot(folder / "table.png")
        throw = [f'[data-do="card:{now["card"]}"]', "#pile[data-lit]"]
        for selector in (
            throw if now["step"] == "discard" else taps.get(now["step"], [".buttons .main"])
        ):
            tap(selector)
        moves += 1
        if moves == 10:
            driver.refresh()
    print(f"{moves} moves and a reload:", driver.find_element("css selector", ".winner").text)


def main():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    service = Service(shutil.which("WebKitWebDriver"))
    with (
        tempfile.TemporaryDirectory() as data,
        RealServer(Path(data)) as server,
        webdriver.WebKitGTK(options=options, service=service) as driver,
    ):
        driver.set_window_size(390, 760)
        try:
            play(driver, server.address, folder := Path(sys.argv[1]))
        finally:
            driver.save_screenshot(folder / "end.png")


if __name__ == "__main__":
    main()
