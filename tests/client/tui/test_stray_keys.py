"""Nothing that cannot be taken back happens by accident."""

import pytest
from msgspec.structs import replace

from loba_client.tui.slips import UNSEEN_SECONDS
from loba_common import Discard, Draw, PutDown, Ready, Reenter
from loba_protocol.lobby import Chat, Say
from loba_protocol.tables import AskHint, Player
from tests.support.display import in_asyncio, skip
from tests.support.stage import Stage, cards, position, table_for


def about_to_lose(**options):
    return position(
        "", hands=(cards("Ks Kh"), cards("2c")), turn=1, phase="play", scores=(90, 0), **options
    )


@in_asyncio
async def test_typing_in_chat_never_makes_a_move():
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.type("ts 1 x\rs1x q y\r")
        assert stage.requests == [Say("s 1 x"), Say("s1x q y")]
        await stage.type("one two\x1b\x7f\x1bs\x1bb\x1bfd\r")  # Alt-Backspace, Alt-s, Alt-b, Alt-f
        assert stage.requests[2:] == [Say("oned")]
        await stage.type_alone("\x1b")
        await stage.until("s draw")
        await stage.press("s")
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
        stage.keyboard.clock = lambda: now[0]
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
        assert "line 12." not in stage.text
        await stage.press("pageup pageup pageup pageup pageup")
        await stage.hear(*(Chat("Beto", "more") for _ in range(20)))
        assert "line 12." in stage.text
        for key in ("l", "pageup", "pageup", "pageup"):
            await stage.press(key)
        assert "line 0." in stage.text


@pytest.mark.parametrize("sentence", ["que lento", "que yo", "bien, s 1 x", "привет, всем"])
@in_asyncio
async def test_a_sentence_typed_without_t_does_no_harm(sentence):
    async with Stage(position("6s 7s 8s")) as stage:
        now = [0.0]
        stage.keyboard.clock = lambda: now[0]
        await stage.type(sentence + "\r")
        assert set(stage.requests) <= {AskHint()}
        assert not stage.running.done()
        assert "press t first" in stage.status
        now[0] += 1
        await stage.press("esc a s")
        assert stage.moves == [Draw("stock")]


@in_asyncio
async def test_an_open_chat_says_how_to_get_back_to_the_turn():
    async with Stage(position("6s 7s 8s")) as stage:
        await stage.type("thi\r")
        assert "Esc closes the chat" in stage.status


@in_asyncio
async def test_keys_typed_ahead_go_no_further_than_a_refusal_or_the_end_of_the_hand():
    async with Stage(position("6s 7s 8s 9d")) as stage:
        stage.lagging = True
        await stage.press("s 1 2 enter 1 x")
        await stage.catch_up()
        assert stage.moves == [Draw("stock")]
    async with Stage(position("6s 7s 8s", phase="play")) as stage:
        stage.lagging = True
        await stage.press("tab enter enter")
        await stage.catch_up()
        assert "End of hand" in stage.text
        assert Ready() not in stage.moves


@in_asyncio
async def test_a_menu_closes_when_what_it_offers_has_changed():
    async with Stage(position("Kc joker", melds=["5h 6h 7h"], phase="play")) as stage:
        await stage.press("2 enter")
        assert "Which play" in stage.text
        await stage.other_plays(0, Discard("Kc"))  # the turn timer ran out
        assert "Which play" not in stage.text
        await stage.press("m")
        assert "Remove Beto" in stage.text
        await stage.hear(table_for(stage.game, ("Ana", "Caro")))
        assert "Remove" not in stage.text


@in_asyncio
async def test_the_one_who_runs_the_server_is_told_what_quitting_does():
    async with Stage(position("6s 7s 8s"), "--host-game") as stage:
        await stage.press("q")
        assert "Quitting stops everyone's games" in stage.status


@in_asyncio
async def test_a_tie_after_the_last_hand_is_explained():
    game = about_to_lose(options={"max_hands": 1})
    async with Stage(replace(game, scores=(0, 20))) as stage:
        await stage.other_plays(1, Discard("2c"))
        await stage.look_at_the_scores()
        assert "The lead is tied" in stage.status
        await stage.other_plays(1, Ready())
        await stage.press("enter")
        assert "hand 2, tie-break" in stage.lines[0]


@in_asyncio
async def test_a_click_beside_a_menu_chooses_nothing():
    async with Stage(position("Kc joker", melds=["5h 6h 7h"], phase="play")) as stage:
        await stage.press("2 enter")
        await stage.click("K♣")
        await stage.press("esc q")
        await stage.type("\x1b[<0;70;13M\x1b[<0;70;13m")  # the log, whose key is `l`
        assert stage.requests == []


@in_asyncio
async def test_keys_typed_ahead_go_to_the_table_and_not_to_a_menu_opened_since():
    async with Stage(position("6s 7s 8s 9d")) as stage:
        stage.lagging = True
        await stage.press("s tab enter q")
        await stage.catch_up()
        assert [type(request) for request in stage.requests] == [Draw, PutDown]
        assert "Leave?" in stage.text


@in_asyncio
async def test_the_last_person_is_told_that_leaving_ends_the_game_and_no_letter_does_it():
    game = position("6s 7s 8s")
    players = Player("Ana", False, True), Player("Bot 1", True, True)
    async with Stage(game, table=table_for(game, players=players)) as stage:
        await stage.press("q")
        assert "Give up this game" in stage.text
        await stage.press("l")
        assert stage.requests == []
