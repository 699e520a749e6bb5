import pytest
from msgspec.structs import replace

from loba_common import view_of
from loba_protocol.club import Accuracy, GameRow, Games, PersonPage, Rating
from loba_protocol.tables import AddBot
from tests.support.blunders import lost_on_purpose
from tests.support.display import in_asyncio
from tests.support.stage import WELCOME, Stage, table_for


async def win_in_solo(stage, bot, history):
    """`history` is each game's winner and opponent, the latest first."""
    game = replace(lost_on_purpose()[0][-1], winner=0)
    stage.client.venue, stage.game, stage.lagging = "solo", game, True
    stage.table = table_for(game, ("Ana", bot), status="finished")
    await stage.hear(replace(WELCOME, table=1), stage.table)
    await stage.hear(view_of(game, 0))
    rows = (GameRow(9, 0, "basic", ("Ana", other), won, 8, 0) for won, other in history)
    await stage.hear(Games(tuple(rows), False))
    await stage.catch_up()


PAGE = PersonPage(Rating("Ana", 1000, 0, 0, True), (), ())
WON, LOST = ("Ana", "Tero·bot"), ("Tero·bot", "Tero·bot")


@in_asyncio
async def test_three_wins_in_four_bring_the_next_level():
    async with Stage() as stage:
        await win_in_solo(stage, "Tero·bot", [WON, LOST, WON, WON, LOST])
        assert stage.client.dialog is None
        assert "won 3 of your last 4" in stage.status
        stage.client.do("step_up")
        await stage.answered()
        assert AddBot("sharp") in stage.requests
        assert stage.client.settings.now.solo_level == "sharp"


@pytest.mark.parametrize(
    ("bot", "history"),
    [
        ("Tero·bot", [WON, LOST, LOST, WON, WON]),
        ("Tero·bot", [WON, *[("Ana", "Cuis·bot")] * 3]),
        ("Puma·bot", [("Ana", "Puma·bot")] * 4),
    ],
)
@in_asyncio
async def test_nothing_is_proposed_for_fewer_or_easier_wins_or_at_the_top(bot, history):
    async with Stage() as stage:
        await win_in_solo(stage, bot, history)
        assert "step_up" not in stage.client.actions()


@in_asyncio
async def test_in_solo_play_the_players_page_shows_accuracy_as_it_comes():
    async with Stage() as stage:
        await win_in_solo(stage, "Tero·bot", [WON])
        stage.lagging = True
        stage.client.do("my_page")
        await stage.hear(Accuracy("Ana", (), 3), PAGE)
        await stage.catch_up()
        assert "3 more games are being reviewed" in stage.text
        await stage.hear(Accuracy("Ana", ((7, 64.0), (8, 71.0), (9, 90.0))))
        assert "90% in the latest game, and 75% over 3 games" in stage.text
        assert "█" in stage.text and stage.cut_off == []
