"""The rule sheet's turn and the swap, by the keys."""

from loba_common import Discard, EndTurn, LayOff, MoveTop, PutDown, Swap, Undo
from tests.support.display import in_asyncio
from tests.support.stage import Stage, cards, position


def swapping(meld, **options):
    options |= {"joker_swap": "yes"}
    return position("6d 9c", melds=["4s 4h 4c", meld], options=options, phase="play")


@in_asyncio
async def test_a_turn_of_the_sheet_with_a_play_and_a_discard():
    async with Stage(position("4s 4h 4c Kd 9d", preset="sheet")) as stage:
        await stage.press("d")
        assert "nobody draws" in stage.text
        await stage.press("s 1 x")
        assert "only after a play" in stage.text
        await stage.press("tab enter 2 x")
        assert stage.moves == [MoveTop("discard"), PutDown(cards("4c 4h 4s")), Discard("Kd")]


@in_asyncio
async def test_a_turn_of_the_sheet_with_nothing_to_play():
    async with Stage(position("4s Kd 9d", preset="sheet")) as stage:
        await stage.press("b")
        assert "end your turn (n)" in stage.text
        await stage.press("n")
        assert stage.moves == [MoveTop("bottom"), EndTurn()]


@in_asyncio
async def test_a_swap_and_its_undo():
    async with Stage(swapping("5d joker 7d")) as stage:
        await stage.press("tab")
        assert "takes the joker's place" in stage.text
        await stage.press("enter")
        assert stage.client.place.selection.hand.cards == cards("9c joker")
        await stage.press("u")
        assert stage.client.place.selection.hand.cards == cards("9c 6d")
        assert stage.moves == [Swap(1, "6d"), Undo()]


@in_asyncio
async def test_the_player_chooses_between_a_slide_and_a_swap():
    async with Stage(swapping("4d 5d joker", end_joker="slides")) as stage:
        await stage.press("2 enter 1 u 2 enter 2")
        assert stage.moves == [LayOff(1, "6d", "high"), Undo(), Swap(1, "6d")]
