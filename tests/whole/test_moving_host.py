"""The host's address changes in mid-game, on a LAN of network namespaces made here."""

import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.support.namespaces import Machine, printed_addresses
from tests.support.piped_client import PipedClient
from tests.support.real_server import COMMAND

OLD, NEW = "10.1.0.1", "10.1.0.9"

# Sits at the old address with a key of its own, and prints all that each caller says.
IMPOSTOR = """
import pathlib, socket
from loba_protocol.tls import Tunnel
from loba_server.net.server_key import stored_key

context, server = stored_key(pathlib.Path({folder!r})).context, socket.create_server(("", 7777))
print("listening", flush=True)
while True:
    caller, tls, said = server.accept()[0], Tunnel(context), b""
    try:
        while received := caller.recv(4096):
            said += tls.open(received)
            caller.sendall(tls.seal())
    except OSError:
        pass
    print(said, flush=True)
"""


@pytest.fixture
def lan(tmp_path):
    with ExitStack() as stack:
        switch = Machine(stack)
        switch.ip("link add name lan type bridge", "link set lan up")
        host, guest, third = (switch.neighbour() for _ in range(3))
        for number, machine in enumerate((host, guest, third), 1):
            switch.ip(
                f"link add name port{number} type veth peer name eth0 netns {machine.pid}",
                f"link set port{number} master lan up",
            )
            machine.ip(f"address add 10.1.0.{number}/24 dev eth0", "link set eth0 up")

        def serve(data="data"):
            server = host.spawn(
                "sh",
                "-c",
                'exec "$@" 2>&1',
                "sh",
                *COMMAND,
                f"--data={tmp_path / data}",
                "--bot-delay=0",
            )
            printed_addresses(server)
            return server

        def client(machine, name, address=OLD):
            flags = address, f"--name={name}"
            return PipedClient(tmp_path / name, *flags, wrapper=machine.entry)

        yield SimpleNamespace(host=host, guest=guest, third=third, serve=serve, client=client)


def move(machine, old, new):
    machine.ip(f"address del {old}/24 dev eth0", f"address add {new}/24 dev eth0")


def in_mid_turn(client):
    client.type("new", "bot easy", "start")
    return client.draw()


def test_the_server_is_found_again_and_whoever_has_its_old_address_is_told_nothing(lan, tmp_path):
    server = lan.serve()
    with lan.client(lan.guest, "Ana") as ana, lan.client(lan.host, "Beto", "127.0.0.1") as beto:
        hand = in_mid_turn(ana)
        beto.type("new")
        beto.until(f"Friends join with.*{OLD}:7777")
        impostor = lan.third.python(IMPOSTOR.format(folder=str(tmp_path)))
        assert impostor.stdout.readline() == "listening\n"
        move(lan.host, OLD, NEW)
        move(lan.third, "10.1.0.3", OLD)
        lan.guest.ip("neighbour flush all")
        ana.type("standings")  # which finds the link broken
        ana.until(f"The server has moved to {NEW}:7777")
        assert ana.hand() == hand
        beto.until(f"Friends join with.*{NEW}:7777")
        assert any(f"loba-client {NEW}:7777" in line for line in server.stdout)
    impostor.kill()
    assert set(impostor.stdout.read().split()) == {"b''"}


def test_a_server_that_restarts_elsewhere_is_found_and_remembered(lan, tmp_path):
    server = lan.serve()
    with lan.client(lan.guest, "Ana") as ana:
        hand = in_mid_turn(ana)
        server.terminate()
        server.wait()
        move(lan.host, OLD, NEW)
        lan.serve()
        ana.until("The server has moved")
        assert ana.hand() == hand
    if sys.platform == "linux":
        assert NEW in (tmp_path / "Ana/config/loba/settings.json").read_text()


def test_friends_are_given_the_lan_first_and_nothing_that_is_down(lan):
    adapters = {
        "wg0": "10.66.0.2/32",
        "office": "10.67.0.2/32",
        "docker0": "172.17.0.1/16",
        "eth1": "169.254.1.1/16",
        "eth2": "192.168.7.7/24",
        "eth3": "192.168.8.8/24",
        "wlan0": "192.168.1.20/24",
    }
    lan.host.ip("address flush dev eth0")
    for name, address in adapters.items():
        lan.host.ip(
            f"link add name {name} type veth peer name {name}-far",
            f"address add {address} dev {name}",
            f"link set {name} {'down' if name == 'eth2' else 'up'}",
            f"link set {name}-far {'down' if name == 'eth3' else 'up'}",  # no cable
        )
    ask = "from loba_server.net.networks import *; print(*Networks('0.0.0.0', 1).addresses)"
    order = ["wlan0", "docker0", "eth1", "office", "wg0"]
    assert lan.host.python(ask).stdout.read().split() == [
        adapters[name].partition("/")[0] + ":1" for name in order
    ]
