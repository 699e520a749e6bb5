"""The first solo start asks which game, once."""

import pytest

from loba_client.model.lobby.solo import SoloWishes, play_solo
from loba_protocol.lobby import Create
from loba_protocol.tables import AddBot
from tests.support.display import in_asyncio
from tests.support.stage import Stage


async def start(stage, wishes=SoloWishes(), **how):  # noqa: B008
    play_solo(stage.client, wishes, **how)
    await stage.answered()


def game_asked_for(stage):
    (preset,) = [each.preset for each in stage.requests if isinstance(each, Create)]
    return preset, [each.level for each in stage.requests if isinstance(each, AddBot)]


@pytest.mark.parametrize(
    ("language", "preset"), [("en", "basic"), ("es", "argentina"), ("ru", "basic")]
)
@in_asyncio
async def test_enter_is_enough_and_spanish_proposes_argentina(language, preset):
    async with Stage(None, "--solo", "--lang", language, columns=79) as stage:
        await start(stage)
        assert stage.cut_off == []
        await stage.press("enter")
        assert game_asked_for(stage) == (preset, [None, None])


@in_asyncio
async def test_the_answers_are_remembered_and_a_flag_changes_only_its_own():
    async with Stage(None, "--solo") as stage:
        await start(stage)
        assert "take any discard; number cards cost nothing" in stage.text
        assert "take a discard only to meld it; every card counts" in stage.text
        await stage.press("down down right down left up up enter")
        assert game_asked_for(stage) == ("argentina", ["easy"] * 3)
    for wishes, bots in ((SoloWishes(), 3), (SoloWishes(bots=1), 1)):
        async with Stage(None, "--solo") as stage:
            await start(stage, wishes)
            assert game_asked_for(stage) == ("argentina", ["easy"] * bots)


@pytest.mark.parametrize(
    ("wishes", "may_ask"), [(SoloWishes(hands=2), True), (SoloWishes(), False)]
)
@in_asyncio
async def test_flags_and_the_plain_client_are_not_asked(wishes, may_ask):
    async with Stage(None, "--solo", "--lang=es") as stage:
        await start(stage, wishes, may_ask=may_ask)
        assert game_asked_for(stage) == ("basic", [None, None])


@in_asyncio
async def test_a_remembered_preset_that_is_gone_is_asked_again_and_the_question_stays():
    async with Stage(None, "--solo") as stage:
        stage.client.settings.remember(solo_preset="friday", solo_bots=9, solo_level="later")
        await start(stage)
        stage.session.forget_server()
        await stage.press("esc")
        assert "Which Loba?" in stage.text
