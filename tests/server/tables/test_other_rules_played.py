"""What a table does by itself goes by its rules, whatever they are."""

import pytest
import trio

SWAPS = {"joker_swap": "yes", "pierna_jokers": 1, "last_discard": "required", "bonus": "none"}


@pytest.mark.parametrize("rules", [{"turn": "sheet"}, SWAPS])
async def test_the_timer_and_a_stand_in_finish_a_game_that_survives_a_restart(club, clock, rules):
    ana, beto = [await club.enter(name) for name in ("Ana", "Beto")]
    await ana.do("create", rules=rules | {"max_hands": 1, "number_cards": "face"}, turn_seconds=10)
    await beto.do("join", table=1)
    await ana.do("start")
    await trio.sleep(25)
    before = club.tables[1].game
    await club.restart()
    assert club.tables[1].game == before and before.seq > 2
    ana = await club.enter("Ana", token=ana.token)
    await ana.do("stand_in", seat=1)
    with trio.fail_after(3600):
        while ana.state["phase"] != "game_over":
            await trio.sleep(10)
    assert ana.table["players"][1]["stand_in"]
