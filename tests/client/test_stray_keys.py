"""Nothing that cannot be taken back happens by accident."""

import pytest

from loba_client.controls.scores import UNSEEN_SECONDS
from loba_common import Discard, Draw, Ready, Reenter
from loba_protocol.messages import Chat
from loba_protocol.requests import Say
from tests.client.display import in_asyncio, skip
from tests.client.stage import Stage, cards, position


def about_to_lose(**options):
    return position(
        "", hands=(cards("Ks Kh"), cards("2c")), turn=1, phase="play", scores=(90, 0), **options
    )


@in_asyncio
async def test_typing_in_chat_never_makes_a_move():
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.type("ts 1 x\rs1x q y\r")
        assert stage.requests == [Say("s 1 x"), Say("s1x q y")]
        await stage.press("esc s")
        assert stage.moves == [Draw("stock")]


@in_asyncio
async def test_a_paste_makes_no_move():
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.type("\x1b[200~s1x\r\x1b[201~")
        assert stage.requests == []


@in_asyncio
async def test_chat_that_is_too_long_is_refused_and_kept():
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.type("t" + "a" * 600 + "\r")
        assert "at most" in stage.status
        assert "aaaa" in stage.key_bar
        assert stage.requests == []


@pytest.mark.parametrize("keys", ["q", "q q", "q enter", "ctrl-c", "ctrl-c esc"])
@in_asyncio
async def test_a_stray_key_does_not_quit(keys):
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.press(keys)
        assert not stage.running.done()
        assert stage.requests == []


@pytest.mark.parametrize("keys", ["q y", "ctrl-c ctrl-c"])
@in_asyncio
async def test_quitting_restores_the_terminal(keys):
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.press(keys)
        await stage.until(stage.running.done)
    after = stage.raw[stage.raw.rindex("\x1b[?1049h") :]
    assert all(undone in after for undone in ("\x1b[?1049l", "\x1b[?1000l", "\x1b[?25h"))


@pytest.mark.parametrize(
    ("options", "key", "label", "answer"),
    [
        ({"limit": 500}, "enter", "Enter go on", Ready()),
        ({"stake": 5}, "y", "y re-enter", Reenter(True)),
        ({"stake": 5}, "n", "n stay out", Reenter(False)),
    ],
)
@in_asyncio
async def test_keys_typed_ahead_do_not_answer_a_score_screen(options, key, label, answer):
    async with Stage(about_to_lose(options=options)) as stage:
        now = [0.0]
        stage.ui.clock = lambda: now[0]
        await stage.other_plays(1, Discard("2c"))
        for _ in range(10):  # a held key, for longer than the screen's first pause
            await stage.press(key)
            now[0] += UNSEEN_SECONDS / 5
        assert stage.moves == []
        now[0] += 1
        skip(1)
        await stage.until(label)
        await stage.press(key)
        assert stage.moves == [answer]


@in_asyncio
async def test_enter_does_not_answer_an_offer():
    async with Stage(about_to_lose(options={"stake": 5})) as stage:
        await stage.other_plays(1, Discard("2c"))
        await stage.look_at_the_scores()
        await stage.press("enter space")
        assert stage.moves == []
        assert "Pay 5 chips to re-enter on a total of 0?" in stage.status


@in_asyncio
async def test_the_log_scrolls_back_and_stays_there():
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.hear(*(Chat("Beto", f"line {n}.") for n in range(30)))
        assert "line 10." not in stage.text
        await stage.press("pageup pageup pageup pageup pageup")
        await stage.hear(*(Chat("Beto", "more") for _ in range(20)))
        assert "line 10." in stage.text
        await stage.press("l pageup pageup pageup")
        assert "line 0." in stage.text
