"""The command line, up to the point where serving begins."""

from contextlib import nullcontext

import pytest

from loba_protocol import PASSWORD_VARIABLE, __version__
from loba_server import cli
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
    page = "".join((ROOT / "docs" / f).read_text("utf-8") for f in ("hosting.md", "data.md"))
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
