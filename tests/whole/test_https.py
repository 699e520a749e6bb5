"""The manual's recipe for Caddy, on loopback, with a certificate of Caddy's own."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.browser import needs_browser, open_browser
from tests.support.display import in_asyncio
from tests.support.real_server import COMMAND, ROOT, RealServer, environment
from tests.support.web_players import Tapper

ONLY_HERE = """{
	admin off
	local_certs
	skip_install_trust
	auto_https disable_redirects
	default_bind 127.0.0.1
}
"""
needs_caddy = pytest.mark.skipif(
    not shutil.which("caddy") and not os.environ.get("CI"), reason="Caddy is not installed"
)


@pytest.fixture
def site():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"loba.localhost:{probe.getsockname()[1]}"


@contextmanager
def caddy(folder, site, server, spoiling=""):
    recipe = (ROOT / "packaging/Caddyfile").read_text().replace("loba.example.org", site)
    upstream = f"{server.address} {{\n{spoiling}\n}}" if spoiling else server.address
    (folder / "Caddyfile").write_text(ONLY_HERE + recipe.replace("127.0.0.1:7777", upstream))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with subprocess.Popen(
        ["caddy", "run"], cwd=folder, env=os.environ | homes, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            awaited = {"certificate obtained successfully", "serving initial configuration"}
            while awaited and (line := process.stderr.readline()):
                awaited = {each for each in awaited if each not in line}
            assert not awaited
            yield
        finally:
            process.kill()


async def visit(browser, site):
    return await browser.phone(site, scheme="https", ignore_https_errors=True)


def public(site):
    return f"--public-url={site}", "--proxy=127.0.0.1", "--password=mate"


@needs_browser
@needs_caddy
@in_asyncio
async def test_a_hand_is_played_through_tls_and_a_proxy(tmp_path, site):
    with RealServer(tmp_path / "data", *public(site)) as server, caddy(tmp_path, site, server):
        async with open_browser() as browser:
            ana = await visit(browser, site)
            await ana.answer("Ana")
            await ana.page.wait_for_selector('#answer[type="password"]')
            await ana.answer("mate")
            await ana.tap("new")
            await ana.page.fill('[data-key="max_hands"] input', "1")
            await ana.tap("submit")
            await ana.tap("invite")
            await ana.until(f"https://{site}/#table=1")
            await ana.tap("close")
            await ana.tap("bot")
            await ana.choose("easy")
            await ana.find("start").dispatch_event("click")
            await Tapper(ana).play_to_the_end()
            assert (await ana.page.goto(f"https://{site}/host")).status == 403
            ana.errors.pop()
    assert "Ana is here, from 0.0.0.0" in server.output


HIDING = "\n".join(
    [
        "header_up Host {upstream_hostport}",
        *(f"header_up -X-Forwarded-{h}" for h in ("For", "Host", "Proto")),
    ]
)


@needs_browser
@needs_caddy
@pytest.mark.parametrize(
    ("named", "spoiling", "cause"),
    [
        (False, "", "--proxy 127.0.0.1"),
        (True, HIDING, "A proxy is hiding this page's address"),
        (True, "header_up -Upgrade", "must pass WebSockets"),
    ],
    ids=["unnamed", "hiding", "no sockets"],
)
@in_asyncio
async def test_a_proxy_that_is_set_up_wrongly_is_told_why(tmp_path, site, named, spoiling, cause):
    flags = public(site) if named else ()
    with RealServer(tmp_path / "data", *flags) as server, caddy(tmp_path, site, server, spoiling):
        async with open_browser() as browser:
            phone = await visit(browser, site)
            await phone.until(cause)
            phone.errors.clear()
    assert " is here" not in server.output


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--public-url loba.test --proxy 127.0.0.1", "needs a password"),
        ("--public-url loba.test --password mate", "go together"),
        ("--public-url http://loba.test", "like https://"),
        ("--public-url https://loba.test/game", "nothing after the name"),
    ],
)
def test_an_unsafe_start_is_refused(tmp_path, flags, why):
    command = [*COMMAND, "--host=127.0.0.1", "--port=0", f"--data={tmp_path}", *flags.split()]
    done = subprocess.run(
        command, env=environment(), capture_output=True, text=True, timeout=60, check=False
    )
    assert done.returncode and why in done.stderr
