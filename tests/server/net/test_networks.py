"""The addresses that friends are given."""

import socket
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import trio

from loba_server.net.networks import LOOK_EVERY_SECONDS, Networks


def set_adapters(monkeypatch, adapters, down=()):
    def address(ip):
        family, netmask = (socket.AF_INET6, None) if ":" in ip else (socket.AF_INET, "255.255.0.0")
        return SimpleNamespace(family=family, address=ip, netmask=netmask)

    addresses = {name: list(map(address, ips.split())) for name, ips in adapters.items()}
    states = {name: SimpleNamespace(isup=name not in down) for name in adapters}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)


def test_friends_are_given_the_likeliest_address_first(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "Bluetooth": "169.254.1.1",
        "vEthernet (Default Switch)": "172.20.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.2",
        "wlan0": "192.168.1.5 fe80::5%wlan0 fd00::5",
    }
    set_adapters(monkeypatch, adapters, down=["eth0"])
    ips = ["192.168.1.5", "172.20.0.1", "172.17.0.1", "169.254.1.1"]
    assert Networks("0.0.0.0", 7).addresses == tuple(f"{ip}:7" for ip in ips)
    assert Networks("::", 7).addresses == ("[fd00::5]:7",)


def test_a_system_that_hides_its_adapters_still_gets_an_address(monkeypatch):
    monkeypatch.setattr(psutil, "net_if_addrs", Mock(side_effect=PermissionError))
    assert Networks("0.0.0.0", 7).addresses == ("127.0.0.1:7",)


async def test_an_adapter_that_changes_as_it_is_read_is_no_change_of_address(
    monkeypatch, clock, nursery
):
    async def inline(job, **_):
        return job()

    monkeypatch.setattr(trio.to_thread, "run_sync", inline)
    set_adapters(monkeypatch, {"Wi-Fi": "192.168.1.5"})
    nursery.start_soon(Networks("0.0.0.0", 7).watch, (told := []).append)
    monkeypatch.setattr(psutil, "net_if_stats", Mock(side_effect=RuntimeError))
    await trio.sleep(3 * LOOK_EVERY_SECONDS)
    set_adapters(monkeypatch, {"Wi-Fi": "192.168.1.9"})
    await trio.sleep(2 * LOOK_EVERY_SECONDS)
    assert told == [("192.168.1.9:7",)]
