"""A guest's address comes only from a proxy that the host has named."""

import pytest
from aiohttp.test_utils import make_mocked_request

from loba_client.texts import ProblemError
from loba_client.web.proxies import UNKNOWN, visitor_of
from loba_protocol.gateway import GatewayConfig

HERE, LAN, FAR = "127.0.0.1", "192.168.1.9", "203.0.113.7"
PLAIN = GatewayConfig(HERE, 7777, "key")
PUBLIC = GatewayConfig(HERE, 7777, "key", (), "https://loba.test", (HERE,))
PASSED_ON = {"Host": "loba.test", "X-Forwarded-For": FAR, "X-Forwarded-Proto": "https"}


def outcome(config, peer, headers):
    given = {name: value for name, value in headers.items() if value}
    try:
        return visitor_of(make_mocked_request("GET", "/", given), peer, config).address
    except ProblemError as problem:
        return problem.words.key


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, FAR),
        ({"Host": "LOBA.test:443"}, FAR),
        ({"X-Forwarded-For": f"{HERE}, {FAR}"}, FAR),
        ({"X-Forwarded-For": HERE}, UNKNOWN),
        ({"X-Forwarded-For": f"::ffff:{HERE}"}, UNKNOWN),
        ({"X-Forwarded-For": None}, "proxy.address"),
        ({"X-Forwarded-For": "unknown"}, "proxy.address"),
        ({"X-Forwarded-Proto": "http"}, "proxy.https"),
        ({"Host": "127.0.0.1:7777"}, "proxy.host"),
    ],
)
def test_through_the_named_proxy(change, expected):
    assert outcome(PUBLIC, HERE, PASSED_ON | change) == expected


def test_nobody_else_is_believed():
    at_home = {"Host": "192.168.1.20:7777", "X-Forwarded-For": HERE}
    assert outcome(PUBLIC, LAN, PASSED_ON) == outcome(PLAIN, HERE, PASSED_ON) == "proxy.unnamed"
    assert outcome(PUBLIC, LAN, at_home) == outcome(PLAIN, LAN, at_home) == LAN
    assert outcome(PLAIN, HERE, {"Host": "loba.lan"}) == UNKNOWN
    assert outcome(PUBLIC, HERE, {"Host": "localhost:7777"}) == HERE
