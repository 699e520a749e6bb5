"""Browsers at the game's port, with a fake gateway behind it."""

import os
import signal
import ssl
import sys
from contextlib import asynccontextmanager

import msgspec
import psutil
import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from loba_protocol.gateway import GatewayConfig
from loba_server import limits
from loba_server.chores import Chores
from loba_server.net import gateway
from loba_server.net.listener import Listener, listen
from loba_server.net.server_key import stored_key
from tests.support import fake_gateway
from tests.support.club import open_club
from tests.support.wire import guest

CONFIG = GatewayConfig("127.0.0.1", 7777, "key", ("loba.lan",))
FAKE = (sys.executable, "-I", fake_gateway.__file__)
REQUEST = b"GET / HTTP/1.1\r\n\r\n"


@pytest.fixture
def serving(tmp_path, monkeypatch):
    monkeypatch.setattr(gateway, "RESTART_SECONDS", 0)

    @asynccontextmanager
    async def serving(command=FAKE, capacity=100):
        with listen("127.0.0.1", 0)[0] as sock:
            async with open_club(tmp_path / "data") as club, trio.open_nursery() as nursery:
                web = command and gateway.Gateway(CONFIG, Chores(nursery), command)
                nursery.start_soon(
                    Listener(
                        club.server.new_router, web, capacity, stored_key(club.data).context
                    ).accept_from,
                    sock,
                )
                yield sock.getsockname()[1]
                nursery.cancel_scope.cancel()

    return serving


async def heard(stream, until=None):
    """Up to these bytes, or to the end."""
    data = b""
    while not (until and data.endswith(until)) and (more := await stream.receive_some()):
        data += more
    return data


async def browse(port, *pieces):
    stream = await trio.open_tcp_stream("127.0.0.1", port)
    for piece in pieces or [REQUEST]:
        await stream.send_all(piece)
        await wait_all_tasks_blocked()
    return stream


async def pid_behind(stream):
    return int((await heard(stream, REQUEST)).split()[0])


async def test_a_browser_is_piped_unread_to_a_gateway_that_starts_for_it(serving, caplog):
    children = set(psutil.Process().children())
    async with serving() as port:
        await guest(port, "Ana")
        assert set(psutil.Process().children()) <= children
        browser = await browse(port, REQUEST[:2], REQUEST[2:])
        first, passed_on = (await heard(browser, REQUEST)).split(b"\n", 1)
        pid, config = first.split(b" ", 1)
        assert msgspec.json.decode(config, type=GatewayConfig) == CONFIG
        assert passed_on == b"key 127.0.0.1\n" + REQUEST
        await browser.send_all(data := bytes(range(256)) * 100)
        await browser.send_eof()
        assert await heard(browser) == data
    assert not psutil.pid_exists(int(pid))
    assert "Web gateway: a [2Jcomplaint" in caplog.text


async def test_browsers_share_one_gateway_and_its_death_costs_no_player_anything(serving, caplog):
    async with serving() as port:
        ana, browsers = await guest(port, "Ana"), [await browse(port) for _ in range(3)]
        (pid,) = {await pid_behind(browser) for browser in browsers}
        os.kill(pid, signal.SIGTERM)
        assert await heard(browsers[0]) == b""
        while "gateway has ended" not in caplog.text:
            await wait_all_tasks_blocked(0.005)
        assert await pid_behind(await browse(port)) != pid
        await ana.do("ping")


@pytest.mark.parametrize("command", [(sys.executable, "-Ic", "1/0"), ("no such program",)])
async def test_a_gateway_that_cannot_start_is_explained_and_not_tried_at_once_again(
    serving, mock_clock, monkeypatch, caplog, command
):
    monkeypatch.setattr(gateway, "RESTART_SECONDS", 60)
    async with serving(command) as port:
        assert (await heard(await browse(port))).startswith(b"HTTP/1.1 503")
        assert "ZeroDivisionError" in caplog.text or "Cannot start" in caplog.text
        starts, start = [], gateway.Child.start
        monkeypatch.setattr(gateway.Child, "start", lambda *c: starts.append(c[1]) or start(*c))
        browsers = [await browse(port) for _ in range(3)]
        await wait_all_tasks_blocked(0.05)
        assert starts == []
        mock_clock.jump(60)
        assert [(await heard(each))[:12] for each in browsers] == [b"HTTP/1.1 503"] * 3
        assert starts == [command]


async def test_with_no_web_a_browser_is_told_so(serving):
    async with serving(None) as port:
        head, body = (await heard(await browse(port))).split(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 404") and b"Content-Length: %d\r" % len(body) in head
    assert b"loba-client" in body


async def test_https_fails_at_once(serving, mock_clock):
    async with serving() as port:
        stream = await trio.open_tcp_stream("127.0.0.1", port)
        tls = trio.SSLStream(stream, ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), server_hostname="x")
        with pytest.raises(trio.BrokenResourceError):
            await tls.do_handshake()


@pytest.mark.parametrize(
    ("limit", "status"), [("BROWSERS_AN_ADDRESS", b"429"), ("BROWSER_BURST", b"429"), ("", b"503")]
)
async def test_one_browser_too_many_is_told_so_and_terminals_still_get_in(
    serving, mock_clock, monkeypatch, limit, status
):
    if limit:
        monkeypatch.setattr(limits, limit, 2)
    async with serving(capacity=100 if limit else 8) as port:
        browsers = [await browse(port) for _ in range(2)]
        for browser in browsers:
            await pid_behind(browser)
        assert (await heard(await browse(port))).split()[1] == status
        await guest(port, "Ana")


async def test_a_pipe_lasts_while_it_carries_something(serving, mock_clock):
    async with serving() as port:
        await pid_behind(browser := await browse(port))
        for _ in range(2):
            mock_clock.jump(limits.BROWSER_IDLE_SECONDS - 1)
            await browser.send_all(b"ping")
            assert await heard(browser, b"ping") == b"ping"
        mock_clock.jump(limits.BROWSER_IDLE_SECONDS)
        assert await heard(browser) == b""
