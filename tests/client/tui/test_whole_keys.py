"""A key that is no command is never a move, however it arrives."""

import pytest
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.key_binding import KeyPress

from loba_client.tui.screens import log
from loba_client.tui.whole_keys import WholeKeys
from loba_common import Discard, Draw, Reenter
from loba_protocol.lobby import Chat, Say
from tests.support.display import in_asyncio
from tests.support.stage import Stage, cards, position

HAND = "6s 7s 8s 2h 8h Jc 3d 9d Ad"
NO_COMMANDS = {
    "Shift-left in rxvt": "\x1b[d",
    "Shift-Delete in rxvt": "\x1b[3$",
    "Alt-left in rxvt": "\x1b\x1b[D",
    "Super-left in xterm": "\x1b[1;33D",
    "Ctrl-Shift-s in kitty": "\x1b[115;6u",
    "the keypad's slash": "\x1bOo",
    "focus": "\x1b[I",
    "a colour report": "\x1b]11;rgb:dddd/dddd/dddd\x1b\\",
}


def keys_from(*parts):
    """With a silence after each part."""
    with create_pipe_input() as pipe:
        whole, keys = WholeKeys(pipe), []
        for part in parts:
            pipe.send_text(part)
            keys += whole.read_keys() + whole.flush_keys()
    return [press.data for press in keys if press.data]


@pytest.mark.parametrize("name", NO_COMMANDS)
def test_no_piece_of_an_unknown_key_comes_through(name):
    assert keys_from(NO_COMMANDS[name] + "x") == ["x"]


@pytest.mark.parametrize(
    "sent", ["\x1b[D", "\x1bOD", "\x1b[[D", "\x1b[5~", "\x1b[<0;12;3m", "\x1b[M sd"]
)
def test_a_key_is_whole_wherever_it_is_cut(sent):
    for cut in range(1, len(sent)):
        assert keys_from(sent[:cut], sent[cut:]) == ["\x1b"] * (cut == 1) + [sent]


def test_a_paste_stays_one_wherever_it_is_cut():
    sent = "\x1b[200~s1x\x1b[201~"
    for cut in range(2, len(sent)):
        assert keys_from(sent[:cut], sent[cut:]) == ["s1x"]


@in_asyncio
async def test_alt_and_a_letter_is_no_move():
    async with Stage(position(HAND)) as stage:
        await stage.type("\x1bs\x1bd")
        assert stage.moves == []


def test_ctrl_c_gets_through_half_a_key():
    assert keys_from("\x1b[1;", "\x03") == ["\x03"]


def test_the_halves_of_an_emoji_from_a_windows_console_are_joined():
    with create_pipe_input() as pipe:
        reads = [["a", "\ud83d"], ["\udc4d", "\udc4d", "\ud83d", "b"]]
        pipe.read_keys = lambda: [KeyPress(char) for char in reads.pop(0)]
        whole = WholeKeys(pipe)
        assert [key.data for key in whole.read_keys() + whole.read_keys()] == ["a", "👍", "b"]


@pytest.mark.parametrize("keys", ["\x1bOs\x1bOp", '"à'])
@in_asyncio
async def test_the_keypad_and_azertys_top_row_choose_cards(keys):
    async with Stage(position(f"{HAND} Qd", phase="play")) as stage:
        await stage.type(keys)
        assert (stage.raised, stage.moves) == (["8♠", "A♦"], [])


@in_asyncio
async def test_an_arrow_on_a_slow_link_loses_no_choice_menu_or_chat():
    async with Stage(position(HAND)) as stage:

        async def slow_left(closed):
            await stage.type_alone("\x1b")
            await stage.until(closed)
            await stage.type("[D")

        await stage.press("2")
        await slow_left(lambda: not stage.raised)
        assert stage.raised == ["7♠"]
        await stage.press("q")
        await slow_left(lambda: not stage.client.dialog)
        assert "Leave?" in stage.text
        await stage.press("esc t a b")
        await slow_left(lambda: not stage.client.question)
        await stage.press("s enter")
        assert stage.requests == [Say("asb")]


@in_asyncio
async def test_the_chat_line_shows_only_what_every_terminal_measures_alike():
    async with Stage(position(HAND)) as stage:
        await stage.type("tvamos 🇦🇷 👨\u200d👩\u200d👧 ❤\ufe0f 👍🏽 dale")
        assert not set(stage.raw) & set("🇦🇷\u200d\ufe0f🏽")
        await stage.press("enter")
        assert stage.requests == [Say("vamos AR 👨👩👧 ❤ 👍 dale")]


@pytest.mark.parametrize("key", ["s", "y"])
@in_asyncio
async def test_in_spanish_yes_is_s_and_y_still_works(key):
    hands = cards("Ks Kh"), cards("2c")
    game = position("", hands=hands, turn=1, phase="play", scores=(90, 0), options={"stake": 5})
    async with Stage(game, "--lang=es") as stage:
        await stage.other_plays(1, Discard("2c"))
        await stage.look_at_the_scores()
        assert stage.lines[-2].startswith(" s reengancharse  n ")
        await stage.press(key)
        assert stage.moves == [Reenter(True)]
        await stage.press(f"q {key}")
        await stage.until(stage.running.done)


@in_asyncio
async def test_a_key_in_a_long_log_lays_out_only_what_is_in_sight(monkeypatch):
    async with Stage(position(HAND)) as stage:
        await stage.hear(*(Chat("Beto", f"line {n}. " + "ñandú " * 40) for n in range(2000)))
        await stage.press("l")
        laid_out, wrap = [], log.wrap
        monkeypatch.setattr(log, "wrap", lambda *args: laid_out.append(args[0]) or wrap(*args))
        await stage.press("pageup")
        assert "line 1994." in stage.text
        assert "line 1999." not in stage.text
        assert 0 < len(set(laid_out)) < 20


@in_asyncio
async def test_the_lower_row_of_keys_keeps_still_through_a_turn():
    async with Stage(position(HAND)) as stage:
        always = stage.lines[-1].partition("q leave")[:2]
        for key in ("s", "tab", "enter", "1", "x"):
            await stage.press(key)
            assert stage.lines[-1].partition("q leave")[:2] == always
        assert stage.moves[0] == Draw("stock")
