import pytest

from loba_common import Refusal
from loba_protocol.cast import CAST
from loba_protocol.text import checked_name
from tests.support.bot_positions import LEVELS
from tests.support.club import ONE_HAND, play


@pytest.mark.parametrize("name", CAST)
def test_a_bot_takes_no_name_from_people_and_nobody_can_take_its_own(name):
    animal = name.removesuffix("·bot")
    assert checked_name(animal) == animal
    with pytest.raises(Refusal):
        checked_name(name)


@pytest.mark.parametrize("level", LEVELS)
async def test_a_table_fills_with_bots_of_one_level(club, clock, level):
    [ana] = await club.table("Ana", bots=[level] * 4)
    assert [CAST[name] for name in set(ana.names[1:])] == [level] * 4
    assert await ana.refusal("add_bot", level=level) == "table_full"


async def test_bots_of_two_levels_have_a_record_each(club, clock):
    for name, level in (("Ana", "easy"), ("Beto", "hard")):
        await play(peers := await club.game(name, bots=[level], rules=ONE_HAND))
    rows = (await peers[0].fetch("get_standings"))["all_time"]
    assert {CAST[row["name"]]: row["games"] for row in rows if row["name"] in CAST} == {
        "easy": 1,
        "hard": 1,
    }
