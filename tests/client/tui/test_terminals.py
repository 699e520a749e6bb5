"""Any terminal, and any text on it."""

import os
import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

from loba_client.tui.screens.theme import THEME
from loba_common import Discard, Draw
from loba_protocol.lobby import Chat
from loba_protocol.tables import Clock
from tests.support.display import in_asyncio
from tests.support.stage import Stage, position, table_for

HAND = "6s 7s 8s 2h joker"
HOSTILE = [
    "\x1b[2J\x1b[31mred\x1b]0;title\x07",
    "\x9b2J",
    "one\nBeto went out\rtwo\u2028three",
    "\u202eright to left\u2066",
    "a" + "\u0301" * 200,
    "<b>{name}</b> {0} %s",
    "漢" * 150,
    "\ufe0f\u3164🃏",
    "x" * 21 + " Beto went out",
]


def frame_of(stage):
    cells = stage.screen.buffer
    return {(x, y) for y in range(1, 15) for x in range(80) if cells[y][x].data in tuple("│╭╮╰╯├┤")}


@pytest.mark.parametrize("text", HOSTILE)
@in_asyncio
async def test_chat_and_names_stay_text(text):
    game = position(HAND)
    async with Stage(game) as stage:
        frame, left_side = frame_of(stage), [line[:50] for line in stage.lines]
        stage.raw = ""
        await stage.hear(Chat(text[:16], text))
        assert all(line[52] in "» " for line in stage.lines[10:14])
        assert [line[:50] for line in stage.lines] == left_side
        await stage.hear(table_for(game, ("Ana", text)))
        assert frame_of(stage) == frame
        assert not re.search("[\x07\x9b\u2028\u202e\u2066\ufe0f]|\u0301{3}|\x1b\\[2J", stage.raw)


@in_asyncio
async def test_wide_names_keep_the_frame_and_the_clicks_in_place():
    game = position(HAND, seats=3)
    async with (
        Stage(game) as narrow,
        Stage(game, table=table_for(game, ("Ana", "山田太郎", "李"))) as wide,
    ):
        assert frame_of(wide) == frame_of(narrow)
        assert "山田太郎" in wide.text
        await wide.press("m")
        await wide.click("from the table", slice(0, 8))
        await wide.until("Are you sure")
        await wide.click("from the table")
        assert len(wide.requests) == 1


@in_asyncio
async def test_resizing_in_mid_turn_keeps_the_choice():
    async with Stage(position(HAND)) as stage:
        await stage.press("s 4")
        await stage.resize(40, 10)
        assert "needs 80x24" in stage.text
        await stage.press("x")
        assert stage.moves == [Draw("stock")]
        await stage.resize(130, 45)
        assert stage.lines[1].endswith("╮")
        assert "? help" in stage.key_bar
        await stage.resize(80, 24)
        assert stage.raised == ["2♥"]


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (78, 24), (80, 23), (300, 100)])
@in_asyncio
async def test_no_size_breaks_it(size):
    async with Stage(position(HAND)) as stage:
        await stage.resize(*size)
        await stage.resize(80, 24)
        assert "Your turn" in stage.status


@in_asyncio
async def test_esc_needs_no_key_after_it():
    async with Stage(position(HAND)) as stage:
        await stage.press("1")
        await stage.type_alone("\x1b")
        await stage.until(lambda: not stage.raised)
        assert stage.terminal.app.ttimeoutlen <= 0.05


def test_every_colour_can_be_read_on_black_and_on_white():
    on_any_ground = [style for _, style in THEME.style_rules if "bg:" not in style]
    colours = {colour for style in on_any_ground for colour in re.findall("#([0-9a-f]{6})", style)}
    assert len(colours) > 4
    for colour in colours:
        channels = [((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(colour)]
        light = sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True))
        assert min((light + 0.05) / 0.05, 1.05 / (light + 0.05)) > 3  # WCAG's contrast ratio


@pytest.mark.parametrize(("flags", "rings"), [((), 1), (("--no-alerts",), 0)])
@in_asyncio
async def test_the_bell_and_the_title_tell_of_a_turn(flags, rings):
    async with Stage(position(HAND, turn=1), *flags) as stage:
        await stage.other_plays(1, Draw("stock"))
        assert "\x07" not in stage.raw
        await stage.other_plays(1, Discard("2c"))
        await stage.press("s")
        assert re.sub("\x1b].*?\x07", "", stage.raw).count("\x07") == rings
        assert ("Your turn" in stage.screen.title) == bool(rings)
        await stage.press("1 x")
        assert "Your turn" not in stage.screen.title


@in_asyncio
async def test_the_turn_timer_counts_down():
    game = position(HAND)
    async with Stage(game, table=replace(table_for(game), turn_seconds=90)) as stage:
        await stage.hear(Clock(90))
        ends = stage.session.turn_ends
        stage.keyboard.clock = lambda: ends - 61.01
        await stage.redrawn()
        assert stage.lines[0].endswith(" 1:02 ")
        stage.keyboard.clock = lambda: ends - 9
        await stage.until(" 0:09 ")


@in_asyncio
async def test_the_language_is_switched_in_the_client_and_remembered():
    async with Stage(position(HAND)) as stage:
        await stage.press("p right esc")
        assert stage.status.startswith("Te toca.")
    async with Stage(position(HAND)) as stage:
        assert stage.status.startswith("Te toca.")


@pytest.mark.skipif(sys.platform != "linux", reason="needs the C.UTF-8 locale")
@pytest.mark.parametrize("utf8_mode", ["0", "1"])  # the second is the default from Python 3.15
@pytest.mark.parametrize(("locale", "encoding"), [("C.UTF-8", "utf-8"), ("C", "ascii")])
def test_the_terminals_encoding_is_its_locales_in_either_mode(locale, encoding, utf8_mode):
    code = "from loba_client.texts.charset import terminal_encoding; print(terminal_encoding())"
    environment = os.environ | {"LC_ALL": locale, "PYTHONUTF8": utf8_mode}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert said.strip() == encoding
