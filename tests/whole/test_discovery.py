"""Finding servers, in network namespaces made here: no packet reaches a real network.

    left 10.1.0.2 --- 10.1.0.1 middle 10.2.0.1 --- 10.2.0.2 right

None of the three has a default route.
"""

import json
from contextlib import ExitStack
from pathlib import Path

import pytest

from loba_protocol.discovery import DISCOVERY_PORT, PROBE
from loba_server import limits
from tests.support.namespaces import Machine, output, printed_addresses
from tests.support.real_server import COMMAND

# It is repeated until enough have answered, which on a busy machine can take more than one go.
SEARCH = """
import asyncio, json, sys
from loba_client.net.discovery import find_servers
for _ in range(30):
    found = asyncio.run(find_servers())
    if len(found) >= int(sys.argv[1]):
        break
print(json.dumps([[a.name, str(address), a.players, a.locked] for address, a in found]))
"""
SIT_DOWN = """
import socket, sys
from loba_protocol.framing import encode
link = socket.create_connection((sys.argv[1], int(sys.argv[2])))
link.sendall(encode({"type": "hello", "protocol": 1, "name": sys.argv[3], "password": "mate"}))
print(b"welcome" in link.recv(4096), flush=True)
link.settimeout(4)
while True:
    try:
        link.recv(4096) or sys.exit()
    except TimeoutError:
        link.sendall(encode({"type": "ping"}))
"""
# The datagrams go in order, so an answer to any but the last would be the first to come back.
PROBE_BY_HAND = """
import select, socket, sys
from loba_protocol.discovery import PROBE
socks = []
for source, datagram in [
    ("10.1.0.2", PROBE[:-1]), ("10.1.0.2", bytes(512)), ("10.9.0.2", PROBE), ("10.1.0.2", PROBE)
]:
    socks.append(socket.socket(type=socket.SOCK_DGRAM))
    socks[-1].setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
    socks[-1].bind((source, 0))
    socks[-1].sendto(datagram, ("10.1.0.255", 7777))
print(len(socks[-1].recv(9999)), len(select.select(socks[:-1], [], [], 0)[0]))
"""
FLOOD = """
import socket, time
from loba_protocol.discovery import PROBE
sock = socket.socket(type=socket.SOCK_DGRAM)
sock.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
sock.settimeout(0.2)
began, answers = time.monotonic(), 0
try:
    while answers < 1000:
        sock.sendto(PROBE, ("10.1.0.255", 7777))
        answers += bool(sock.recv(9999))
except TimeoutError:
    pass
print(answers, time.monotonic() - began)
"""


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    """The three machines with their servers running, and the addresses that each one printed."""
    with ExitStack() as stack:
        middle = Machine(stack)
        left, right = middle.neighbour(), middle.neighbour()
        for net, far in (1, left), (2, right):
            middle.ip(
                f"link add name eth{net} type veth peer name eth0 netns {far.pid}",
                f"address add 10.{net}.0.1/24 dev eth{net}",
                f"link set eth{net} up",
            )
            far.ip(f"address add 10.{net}.0.2/24 dev eth0", "link set eth0 up")
        # An address that the middle can reach, but that is on none of its networks.
        left.ip("address add 10.9.0.2/32 dev eth0")
        middle.ip("route add 10.9.0.2/32 dev eth1")

        def serve(name, *flags):
            data = tmp_path_factory.mktemp("data")
            return middle.spawn(*COMMAND, "--name", name, "--data", str(data), *flags)

        servers = {
            "open": serve("open"),
            "locked": serve("locked", "--port", "7001", "--host", "10.2.0.1", "--password", "mate"),
            "private": serve("private", "--port", "7002", "--host", "127.0.0.1"),
            "hidden": serve("hidden", "--port", "7003", "--no-discovery"),
        }
        printed = {name: printed_addresses(server) for name, server in servers.items()}
        ana = left.python(SIT_DOWN, "10.1.0.1", 7777, "Ana")
        beto = right.python(SIT_DOWN, "10.2.0.1", 7001, "Beto")
        assert ana.stdout.readline() == beto.stdout.readline() == "True\n"
        yield left, middle, right, printed


def test_friends_are_told_every_address_that_is_listened_on(lan):
    assert lan[-1] == {
        "open": ["10.1.0.1:7777", "10.2.0.1:7777"],
        "locked": ["10.2.0.1:7001"],
        "private": ["127.0.0.1:7002"],
        "hidden": ["10.1.0.1:7003", "10.2.0.1:7003"],
    }


def test_each_machine_finds_once_every_server_that_it_may_and_no_other(lan):
    left, middle, right, _ = lan
    searches = [left.python(SEARCH, 1), middle.python(SEARCH, 2), right.python(SEARCH, 2)]
    from_left, from_middle, from_right = (json.loads(output(search)) for search in searches)
    locked = ["locked", "10.2.0.1:7001", [], True]
    assert from_left == [["open", "10.1.0.1:7777", ["Ana"], False]]
    assert from_right == [locked, ["open", "10.2.0.1:7777", ["Ana"], False]]
    assert [server[0] for server in from_middle] == ["locked", "open"]


def test_the_loopback_and_the_hidden_server_do_not_even_listen_for_probes(lan):
    sockets = Path(f"/proc/{lan[1].pid}/net/udp").read_text()
    assert sockets.count(f" 00000000:{DISCOVERY_PORT:04X} ") == len(["open", "locked"])


def test_only_a_whole_probe_from_a_neighbour_is_answered_and_with_fewer_bytes(lan):
    size, others_answered = map(int, output(lan[0].python(PROBE_BY_HAND)).split())
    assert (size <= len(PROBE), others_answered) == (True, 0)


def test_a_flood_of_probes_is_answered_only_at_a_set_rate(lan):
    """Last in the file, since it uses up the servers' allowance."""
    answers, seconds = map(float, output(lan[0].python(FLOOD)).split())
    assert answers <= limits.PROBE_BURST + limits.PROBES_A_SECOND * seconds + 1
