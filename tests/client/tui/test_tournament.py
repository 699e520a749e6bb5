"""A tournament from the terminal, for a player and for the organizer."""

import time

from msgspec.structs import replace

from loba_protocol.lobby import Leave
from loba_protocol.organizer import Guest, Oversee, Overview
from loba_protocol.tournaments import OpenTournament, RunTournament, SignUp
from tests.support import tournament_samples
from tests.support.display import in_asyncio
from tests.support.scenes import LONG_NAMES, organize
from tests.support.stage import Stage, position, table_for


def news(stage, **changes):
    return tournament_samples.tournament(LONG_NAMES, stage, **changes)


def sent(stage, *kinds):
    return [request for request in stage.requests if isinstance(request, kinds)]


@in_asyncio
async def test_a_lobby_with_no_tournament_says_nothing_of_one_and_a_player_has_no_controls():
    async with Stage(None) as stage:
        assert "ournament" not in stage.text
        await stage.hear(news("sign_up", me=False))
        await stage.press("r j down enter")
        assert sent(stage, SignUp, RunTournament) == [SignUp()]
        await stage.hear(news("finished"))
        assert ("called off" in stage.text, "─ Tournament" in stage.text) == (True, False)


@in_asyncio
async def test_the_form_sends_what_was_chosen():
    async with Stage(None) as stage:
        await organize(stage)
        stage.client.do("new_tournament")
        await stage.press("down 7 enter down left down right down right down right enter")
        (request,) = sent(stage, OpenTournament)
        assert replace(request, rules=None) == OpenTournament("basic", None, 7, 3, True, 10, "easy")


@in_asyncio
async def test_with_real_cards_people_who_have_no_device_are_signed_up_by_name():
    async with Stage(None) as stage:
        told = news("sign_up")
        await organize(stage, replace(told, plan=replace(told.plan, real_cards="some")))
        await stage.press("e o down down enter")
        await stage.type("Abuela, Tío Beto\r")
        assert sent(stage, SignUp) == [SignUp("Abuela"), SignUp("Tío Beto")]


@in_asyncio
async def test_what_cannot_be_undone_is_asked_about_and_never_hits_a_later_stage():
    async with Stage(None) as stage:
        await organize(stage, news("sign_up"))
        await stage.press("r enter")
        await stage.hear(news("playing"))
        await stage.press("e o up enter")
        assert "Make this round the last" in stage.text
        await stage.hear(news("break"))
        await stage.press("down")
        assert sent(stage, RunTournament) == []
        await stage.press("o up enter down enter")
        assert sent(stage, RunTournament) == [RunTournament("end", 9)]


@in_asyncio
async def test_the_organizer_signs_up_whoever_is_connected_and_not_in_it():
    guests = ("Ana", "::1"), ("Zoe", "::1"), ("Away", "")
    overview = Overview(
        (), tuple(Guest(n, None, a, False, False) for n, a in guests), (), False, ()
    )
    async with Stage(None) as stage:
        stage.answers[Oversee] = overview
        await organize(stage, news("sign_up"))
        await stage.press("e o down enter")
        assert [item.label for item in stage.client.dialog.items()[1:]] == ["Zoe"]
        await stage.press("down enter")
        assert sent(stage, SignUp) == [SignUp("Zoe")]


@in_asyncio
async def test_being_taken_to_a_seat_closes_what_was_open_and_leaving_it_is_asked_about():
    async with Stage(None) as stage:
        await stage.hear(news("break"))
        await stage.press("e")
        table = table_for(position("", seats=4), status="waiting", game=None, hosted=False)
        await stage.hear(table, news("seated", seconds=10))
        assert (stage.client.dialog, "you play at table 111" in stage.text) == (None, True)
        await stage.press("q")
        await stage.hear()
        assert ("for 0 points" in stage.text, sent(stage, Leave)) == (True, [])


@in_asyncio
async def test_the_rounds_clock_runs_with_no_word_from_the_server():
    async with Stage(None) as stage:
        await stage.hear(news("playing", seconds=600))
        status = stage.session.tournament
        status.ends = time.monotonic() + 150
        await stage.hear()
        assert status.clock.data == {"n": 3}
        assert 0 < stage.terminal.keyboard.seconds_to_redraw() <= 30


@in_asyncio
async def test_a_player_at_a_table_is_invited_by_a_key_that_works_there():
    async with Stage(position("4s 4h 9d Kc")) as stage:
        await stage.hear(news("sign_up", me=False))
        assert "Press e to see it" in stage.status and "Your turn" in stage.status
        await stage.press("e j down enter")
        assert sent(stage, SignUp) == [SignUp()]


@in_asyncio
async def test_the_organizer_is_told_whose_game_a_round_interrupts_and_who_may_still_come():
    async with Stage(None) as stage:
        short = news("sign_up")
        await organize(stage, replace(short, plan=replace(short.plan, rounds=1)))
        await stage.press("r")
        assert "only one round" in stage.text
    async with Stage(None) as stage:
        await organize(stage, news("break", round=1, busy=("Zoe",)))
        await stage.press("r")
        assert "kept for later: Zoe" in stage.text
        assert sent(stage, RunTournament) == []
