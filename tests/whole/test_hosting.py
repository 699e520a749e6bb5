"""A night that is hosted from the browser, the launchers, and the systemd unit."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.browser import LAPTOP, needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.real_server import COMMAND, ROOT, RealServer, environment
from tests.support.web_players import Tapper

PACKAGING = ROOT / "packaging"
posix_only = pytest.mark.skipif(os.name == "nt", reason="It needs a shell")


def browser_that_tells(folder):
    """It prints the address that it is given."""
    (script := folder / "browser").write_text('#!/bin/sh\necho "opened $1"\n')
    script.chmod(0o700)
    return str(script)


async def host_page(browser, server):
    """A second double-click, which finds the server that runs."""
    command = [*COMMAND, "--host-page", f"--data={server.data}"]
    opened = subprocess.check_output(command, env=environment(), text=True, timeout=60)
    address, path = re.search(r"opened http://(.*?)(/.*)", opened).groups()
    return await browser.phone(address, path, size=LAPTOP)


async def press(page, *texts):
    for text in texts:
        await page.page.locator("button:visible", has_text=text).last.dispatch_event("click")


@needs_browser
@posix_only
@in_asyncio
async def test_a_night_is_backed_up_in_mid_game_and_goes_on_in_an_empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER", browser_that_tells(tmp_path))
    async with open_browser() as browser:
        with RealServer(tmp_path / "old", "--host-page") as old:
            host = await host_page(browser, old)
            await host.until("If guests cannot get in")
            await host.tap("name")
            await host.answer("Los Teros")
            await host.until("Los Teros", "h1")
            ana = await browser.phone(old.address, name="Ana")
            await host.until("Ana")
            await ana.tap("solo")
            await ana.choose("Argentin")
            await ana.page.wait_for_selector("#status.mine")
            hand = await ana.hand()
            async with host.page.expect_download() as coming:
                await press(host, "Download a backup")
            await (await coming.value).save_as(file := tmp_path / "club.loba")
            await press(host, "Stop Loba")
            await host.choose("Stop Loba")
            assert old.wait() == 0
            await host.until("Loba is not running")
            await host.close()
        assert old.output.count("opened http://") == 1

        (new := RealServer(tmp_path / "new", "--host-page")).port = old.port
        with new:
            host = await host_page(browser, new)
            await ana.until_scene("lobby")  # her phone has come back by itself, to an empty club
            (junk := tmp_path / "junk").write_text("junk")
            await host.page.set_input_files("[type=file]", junk)
            await host.until("That file is no Loba backup")
            await host.page.set_input_files("[type=file]", file)
            await host.until("It has 1 person")
            await host.choose("Restore it")
            await host.until("Los Teros", "h1")
            await host.until("The backup is restored")
            await ana.page.wait_for_selector("#status.mine")
            assert await ana.hand() == hand
            await Tapper(ana).make_a_move()
            await host.page.reload()
            await host.until("Ana")
        assert len(list(new.data.glob("before-restore-*/loba.db"))) == 1
        assert len(list(new.data.glob("backups/before-*"))) == 1


@needs_browser
@pytest.mark.parametrize("flags", [(), ("--password=mate",)])
@in_asyncio
async def test_an_old_code_leads_back_to_the_launcher(tmp_path, flags):
    with RealServer(tmp_path, *flags) as server:
        async with open_browser() as browser:
            host = await browser.phone(server.address, "/host#organizer=an-old-code")
            await host.until("start Loba's launcher again")


@needs_browser
@in_asyncio
async def test_a_page_whose_socket_never_opens_says_so_and_promises_no_seat(tmp_path):
    with RealServer(tmp_path, "--web-name=loba.localhost") as server:
        async with open_browser() as browser:
            phone = await browser.phone(server.address)
            await phone.page.add_init_script(
                """WebSocket = class {
                    constructor() { setTimeout(() => this.onclose({})) }
                    close() {}
                }"""
            )
            await phone.page.goto(f"http://loba.localhost:{server.port}/#table=3")
            await phone.until("does not connect to the game")
            offered = await phone.page.get_attribute("#offline a", "href")
            assert re.fullmatch(rf"http://[^.]+\.local:{server.port}/#table=3", offered)
            assert "seat" not in await phone.page.inner_text("#offline")


@posix_only
@pytest.mark.parametrize("launcher", ["Loba.sh", "Loba.command"])
def test_a_launcher_finds_python_or_says_where_to_get_it(tmp_path, launcher):
    shutil.copytree(PACKAGING, (root := tmp_path / "José y Ana") / "packaging")
    (root / "run.py").write_text("import sys; print('run.py', *sys.argv[1:])")
    (programs := tmp_path / "bin").mkdir()
    for name in ("sh", "dirname"):
        (programs / name).symlink_to(shutil.which(name))

    def double_click():
        command, path = root / "packaging" / launcher, {"PATH": str(programs)}
        return subprocess.run(
            [command], env=path, input="", capture_output=True, text=True, check=False
        ).stdout

    assert "python.org" in double_click()
    (programs / "python3").symlink_to(sys.executable)
    assert double_click() == "run.py host\n"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_the_unit_is_sound_and_hardened(tmp_path):
    unit = (PACKAGING / "loba.service").read_text()
    (file := tmp_path / "loba.service").write_text(
        unit.replace("/opt/loba/bin/loba-server", sys.executable)
    )
    verified = subprocess.run(
        ["systemd-analyze", "verify", file], capture_output=True, text=True, check=True
    )
    assert "loba.service" not in verified.stderr
    subprocess.run(
        ["systemd-analyze", "security", "--offline=true", "--threshold=20", file], check=True
    )
