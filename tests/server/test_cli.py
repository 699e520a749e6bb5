"""The command line, up to the point where serving begins."""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from loba_protocol import PASSWORD_VARIABLE, __version__
from loba_server import cli
from loba_server.net import networks
from tests.support.real_server import ROOT


@pytest.fixture
def run(monkeypatch, capsys):
    """Gives the config that would be served, or all that was said on the way out."""

    def run(*flags):
        served = []
        monkeypatch.setattr(cli, "serve", served.append)
        monkeypatch.setattr(cli, "logging_to", nullcontext)
        monkeypatch.setattr("sys.argv", ["loba-server", *map(str, flags)])
        try:
            cli.main()
        except SystemExit as stop:
            return "".join(capsys.readouterr()) + str(stop.code or "")
        return served[0] if served else capsys.readouterr().out

    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
    return run


def test_it_needs_no_flags(run):
    config = run()
    assert (config.host, config.port, config.grace) == (None, 7777, 60)
    assert (config.password, config.discovery, config.data.is_absolute()) == (None, True, True)


def test_version(run):
    assert run("--version") == f"loba-server {__version__}\n"


def test_the_docs_explain_every_flag_in_the_help(run):
    page = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    words = (run("--help") + run("export", "--help")).split()
    flags = {word for word in words if word.startswith("--")} - {"--help"}
    assert len(flags) > 9
    assert {flag for flag in flags if flag not in page} == set()


def test_the_password_comes_from_the_flag_or_else_the_environment(run, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "mate")
    assert (run().password, run("--password", "té").password) == ("mate", "té")


def test_house_rules_are_read(run):
    assert run("--rules", ROOT / "docs" / "house-rules.toml").presets.default == "friday"


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--port", "65536"), "not a port"),
        (("--port", "seven"), "not a port"),
        (("--bot-delay", "nan"), "not a number of seconds"),
        (("--grace", "-1"), "not a number of seconds"),
        (("--host", ""), "the address is empty"),
        (("--password", ""), "The password is empty"),
        (("--password", "a\nb"), "could not type"),
        (("--rules", "no such file"), "Cannot read no such file"),
    ],
)
def test_a_bad_flag_is_explained(run, flags, said):
    assert said in run(*flags)


def test_data_may_stand_before_or_after_export(run, tmp_path):
    said = f"There is no loba.db in {tmp_path}."
    assert said in run("export", "--data", tmp_path)
    assert said in run("--data", tmp_path, "export")


def test_friends_are_given_the_likeliest_address_first(monkeypatch):
    def adapter(name, ip):
        return networks.ifaddr.Adapter(name, name, [networks.ifaddr.IP(ip, 24, name)])

    adapters = [
        adapter("lo", "127.0.0.1"),
        adapter("Bluetooth", "169.254.1.1"),
        adapter("Hyper-V Virtual Ethernet Adapter", "172.20.0.1"),
        adapter("docker0", "172.17.0.1"),
        adapter("wlan0", "192.168.1.5"),
        adapter("wlan0", ("fe80::5", 0, 2)),
        adapter("wlan0", ("fd00::5", 0, 0)),
    ]
    monkeypatch.setattr(networks.ifaddr, "get_adapters", lambda: adapters)
    ips = ["192.168.1.5", "172.20.0.1", "172.17.0.1", "169.254.1.1"]
    assert networks.Networks("0.0.0.0", 7).addresses == tuple(f"{ip}:7" for ip in ips)
    assert networks.Networks("::", 7).addresses == ("[fd00::5]:7",)


def test_a_system_that_hides_its_adapters_still_gets_an_address(monkeypatch):
    monkeypatch.setattr(networks.ifaddr, "get_adapters", Mock(side_effect=PermissionError))
    assert networks.Networks("0.0.0.0", 7).addresses == ("127.0.0.1:7",)
