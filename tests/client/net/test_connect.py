"""Reaching a host by any of its addresses, and saying why when none will do."""

import asyncio
import errno
import platform
import socket
import sys

import pytest
from msgspec.structs import replace

from loba_client.net import discovery
from loba_client.net.address import Address, parse_address
from loba_client.net.link import Link
from loba_client.texts import ProblemError
from loba_common import Refusal
from loba_protocol.basics import Ok, Ping
from loba_protocol.errors import error_for
from loba_protocol.framing import encode
from tests.support.display import in_asyncio
from tests.support.stage import WELCOME
from tests.support.tls import key

LOOP = asyncio.ProactorEventLoop if sys.platform == "win32" else asyncio.SelectorEventLoop


@pytest.fixture
def silent_ipv6_first(monkeypatch):
    """Any name has twenty IPv6 addresses that never answer, and then the loopback."""
    real_connect = LOOP.sock_connect

    def addresses(_host, port, **_):
        silent = [(socket.AF_INET6, 1, 6, "", ("::1", port, 0, 0))] * 20
        return [*silent, (socket.AF_INET, 1, 6, "", ("127.0.0.1", port))]

    async def attempt(self, sock, target):
        await (asyncio.Future() if target[0] == "::1" else real_connect(self, sock, target))

    monkeypatch.setattr(socket, "getaddrinfo", addresses)
    monkeypatch.setattr(LOOP, "sock_connect", attempt)


def ping(_key):
    return Ping()


async def problem_of(job):
    with pytest.raises(ProblemError) as caught:
        await job
    return caught.value.words.key


@in_asyncio
async def test_a_silent_address_does_not_keep_us_from_the_next(request):
    ends = []

    def answer(_, writer):
        ends.append(writer)
        writer.write(encode(Ok(0)))

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=key().context) as server:
        request.getfixturevalue("silent_ipv6_first")
        link, said = await Link.dial(Address("laptop", server.sockets[0].getsockname()[1]), ping)
        link.close()
        ends[0].close()
    assert said == Ok(0)


@in_asyncio
async def test_a_port_that_nobody_listens_on_is_said_to_refuse():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = Address("127.0.0.1", unheard.getsockname()[1])
        assert await problem_of(Link.dial(address, ping)) == "problem.refused"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("[FE80::1%enP4p1s0]", "[fe80::1%enP4p1s0]:7777"),
        ("fe80::1%enP4p1s0", "[fe80::1%enP4p1s0]:7777"),
        ("LOBA-CLIENT [fe80::A%eth0.Vlan]:7001", "[fe80::a%eth0.Vlan]:7001"),
    ],
)
def test_an_adapters_name_keeps_its_capitals(typed, address):
    assert str(parse_address(typed)) == address


def no_route(*_):
    raise OSError(errno.EHOSTUNREACH, "No route to host")


@pytest.mark.parametrize(
    ("system", "problem"), [("Darwin", "local_network"), ("Linux", "unreachable")]
)
@in_asyncio
async def test_a_mac_is_told_of_its_local_network_permission(monkeypatch, system, problem):
    async def attempt(*_):
        no_route()

    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(LOOP, "sock_connect", attempt)
    assert await problem_of(Link.dial(Address("127.0.0.1"), ping)) == f"problem.{problem}"


@in_asyncio
async def test_a_mac_that_may_not_search_is_told_so(monkeypatch):
    monkeypatch.setattr(socket.socket, "sendto", no_route)
    monkeypatch.setattr(discovery, "_broadcast_addresses", lambda: ["127.0.0.1"])
    monkeypatch.setattr(discovery, "_ROUND_SECONDS", 0)
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    assert await discovery.find_servers() == []
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    assert await problem_of(discovery.find_servers()) == "find.local_network"


@in_asyncio
async def test_a_welcome_that_this_release_cannot_read_asks_for_an_update():
    def answer(_, writer):
        writer.write(encode(replace(WELCOME, presets={"basic": {"ace": "a later choice"}})))
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=key().context) as server:
        address = Address("127.0.0.1", server.sockets[0].getsockname()[1])
        assert await problem_of(Link.dial(address, ping)) == "problem.update"


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (encode(error_for(Refusal("frame_too_long", most=4096))), "problem.too_old"),
        (
            encode(error_for(Refusal("too_many_connections", most=9))),
            "refusal.too_many_connections",
        ),
        (encode(WELCOME), "problem.not_loba"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "problem.not_loba"),
    ],
)
@in_asyncio
async def test_what_answers_without_tls_is_told_nothing(reply, problem):
    heard = []

    async def answer(reader, writer):
        heard.append(await reader.read(65536))
        writer.write(reply)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        address = Address("127.0.0.1", server.sockets[0].getsockname()[1])
        assert await problem_of(Link.dial(address, pytest.fail)) == problem
    assert [each[:1] for each in heard] == [b"\x16"]
