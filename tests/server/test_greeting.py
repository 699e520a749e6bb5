"""What the host reads when the server starts."""

import re
import sys
from pathlib import Path

import pytest
import segno

from loba_server.config import Config
from loba_server.greeting import greet

PAGE = "http://192.168.100.200:7777"


def greeting(capsys, **settings):
    greet(Config(data=Path(), organizer_code="abcd", **settings), ("192.168.100.200:7777",))
    return capsys.readouterr().out


def test_it_gives_both_ways_in_and_the_organizers_link(capsys):
    said = greeting(capsys)
    lines = {PAGE, "loba-client 192.168.100.200:7777", f"{PAGE}/#organizer=abcd"}
    assert lines <= set(map(str.strip, said.splitlines()))
    assert "\x1b" not in said


@pytest.fixture
def on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)


def test_a_terminal_gets_the_pages_code_in_black_on_white(capsys, on_a_terminal):
    said = greeting(capsys)
    lines = re.findall(r"\x1b\[38;5;231;48;5;16m(.*)\x1b\[0m", said)
    dots = [tuple(int(cell not in lit) for cell in line) for line in lines for lit in ("▀█", "▄█")]
    assert dots[:-1] == list(segno.make_qr(PAGE).matrix_iter(border=2))
    assert said.count("\n") <= 24


def test_with_no_web_there_is_no_page(capsys, on_a_terminal):
    said = greeting(capsys, web=False)
    assert "http" not in said and "\x1b" not in said and "abcd" in said
