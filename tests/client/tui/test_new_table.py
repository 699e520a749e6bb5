from msgspec.structs import replace

from loba_client.model.lobby.table_form import MAIN_FIELDS, MORE_FIELDS
from loba_common import PRESETS, Rules
from loba_common.rules import OPTIONS
from loba_protocol.features import FEATURES
from loba_protocol.lobby import Create, DeleteRules, PresetsChanged, SaveRules, TableChoices
from tests.support.display import in_asyncio
from tests.support.stage import WELCOME, Stage

OURS = PRESETS | {"ours": Rules(joker_swap="yes", limit=151)}


async def open_form(stage, **welcome):
    await stage.hear(replace(WELCOME, **{"features": FEATURES} | welcome))
    await stage.press("n")


async def go(stage, name, keys="enter"):
    """Move down to a row, and press the keys there."""
    rows = [item.name for item in stage.client.dialog.items()]
    at = stage.terminal.keyboard.cursors.item(stage.client.dialog)
    await stage.press("down " * ((rows.index(name) - at) % len(rows)) + keys)


def sent(stage, kind):
    return [request for request in stage.requests if isinstance(request, kind)]


def test_every_option_is_in_one_group():
    assert sorted(f for f in MAIN_FIELDS + MORE_FIELDS if f in OPTIONS) == sorted(OPTIONS)


@in_asyncio
async def test_each_preset_says_how_it_differs_and_the_sheet_is_under_more_options():
    async with Stage() as stage:
        await open_form(stage, presets=OURS)
        assert "hands never gain a card" not in stage.text
        assert "Like basic, except: Out at (151), Swapping for a joker" in stage.text
        await stage.press("m")
        stage.client.dialog.items()[0].adjust(1)
        stage.client.dialog.items()[0].adjust(1)
        stage.client.dialog.submit.run()
        await stage.answered()
        assert [(c.preset, c.rules["turn"]) for c in sent(stage, Create)] == [("sheet", "sheet")]


@in_asyncio
async def test_saved_rules_bring_their_seats_and_timer():
    async with Stage() as stage:
        choices = {"quick": TableChoices(seats=3, turn_seconds=30)}
        presets, saved = PRESETS | {"quick": Rules()}, {"quick": "Beto"}
        await open_form(stage, presets=presets, saved=saved, choices=choices)
        await stage.press("left enter")
        assert [(c.preset, c.seats, c.turn_seconds) for c in sent(stage, Create)] == [
            ("quick", 3, 30)
        ]


@in_asyncio
async def test_a_house_preset_called_sheet_is_described_as_it_is():
    async with Stage() as stage:
        await open_form(stage, presets=PRESETS | {"sheet": Rules(limit=50)})
        assert "never gain" not in stage.text and "Out at (50)" in stage.text


@in_asyncio
async def test_a_change_is_marked_counted_and_can_be_undone():
    async with Stage() as stage:
        await open_form(stage)
        await stage.press("m")
        await go(stage, "group:melds")
        await go(stage, "joker_swap", "right")
        assert "Swapping for a joker *" in stage.text
        await go(stage, "group:turn", "enter down")
        assert "+ Melds (1 changed)" in stage.text and "draw, play, discard" in stage.text
        await go(stage, "reset")
        assert "changed" not in stage.text


@in_asyncio
async def test_a_contradiction_is_named_and_is_no_dead_end():
    async with Stage() as stage:
        await open_form(stage)
        await stage.press("m")
        await go(stage, "group:turn")
        await go(stage, "last_discard", "right enter")
        assert "The last discard (required) cannot go with: The bonus is for" in stage.text
        assert "+ Scoring !" in stage.text and not sent(stage, Create)
        await go(stage, "group:scoring")
        await go(stage, "bonus", "right enter")
        (create,) = sent(stage, Create)
        assert (create.rules["last_discard"], create.rules["bonus"]) == ("required", "whole_hand")


@in_asyncio
async def test_rules_are_saved_under_a_name_that_is_free_and_deleted_after_a_question():
    async with Stage() as stage:
        await open_form(stage)
        await stage.press("m")
        await go(stage, "save")
        await stage.type("Basic\r")
        assert "cannot change" in stage.text and not sent(stage, SaveRules)
        stage.lagging = True
        await stage.type("\x15Ours\r")
        await stage.hear(PresetsChanged(OURS, {"ours": "Ana"}))
        await stage.catch_up()
        assert [(s.name, s.rules["max_hands"]) for s in sent(stage, SaveRules)] == [("ours", 8)]
        assert "Saved as ours." in stage.text
        await go(stage, "delete")
        assert not sent(stage, DeleteRules)
        await stage.press("2")
        assert sent(stage, DeleteRules) == [DeleteRules("ours")]
