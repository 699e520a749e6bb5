import pytest

from loba_common.rules import PRESETS, Rules
from loba_server import limits
from loba_server.config import Presets
from tests.support.tournament import CODE

SWAPS = {"joker_swap": "yes", "limit": 151}


async def new(club, name, **hello):
    return await club.enter(name, **hello)


async def test_saved_rules_reach_everyone_and_outlive_a_restart(club, clock):
    ana, beto = await new(club, "Ana"), await new(club, "Beto")
    await ana.do("save_rules", name=" Peña Vieja", rules=SWAPS)
    assert beto.last("presets")["saved"] == {"peña_vieja": "Ana"}
    await club.restart()
    caro = await new(club, "Caro")
    assert caro.last("welcome")["saved"] == {"peña_vieja": "Ana"}
    await caro.do("create", preset="peña_vieja")
    assert SWAPS.items() <= caro.table["rules"].items()


async def test_the_seats_and_the_timer_are_saved_too(club, clock):
    ana, choices = await new(club, "Ana"), {"seats": 3, "turn_seconds": 30}
    await ana.do("save_rules", name="quick", rules={}, choices=choices)
    late = {"turn_seconds": 3}
    assert await ana.refusal("save_rules", name="x", rules={}, choices=late) == "option_range"
    await club.restart()
    assert choices.items() <= (await new(club, "Caro")).last("welcome")["choices"]["quick"].items()


async def test_only_its_saver_or_the_organizer_may_replace_or_delete_a_set(club, clock):
    await club.restart(organizer_code=CODE)
    ana, beto = await new(club, "Ana"), await new(club, "Beto")
    olga = await new(club, "Olga", organizer=CODE)
    await ana.do("save_rules", name="ours", rules={})
    await beto.do("create", preset="ours")
    assert await beto.refusal("save_rules", name="Ours", rules=SWAPS) == "rules_not_yours"
    assert await beto.refusal("delete_rules", name="ours") == "rules_not_yours"
    await olga.do("save_rules", name="ours", rules=SWAPS)
    assert ana.last("presets")["presets"]["ours"]["limit"] == 151
    await ana.do("delete_rules", name="ours")
    assert beto.table["rules"]["limit"] == 101
    await club.restart()
    assert list((await new(club, "Caro")).last("welcome")["presets"]) == list(PRESETS)


@pytest.mark.parametrize(
    ("name", "rules", "reason"),
    [
        ("basic", {}, "rules_fixed"),
        *((name, {}, "rules_name") for name in ("", " - ", "x" * 17, "a=b", "\x1b[1m")),
        ("ours", {"limit": 1}, "option_range"),
        ("ours", {"last_discard": "required"}, "option_clash"),
    ],
)
async def test_a_set_is_refused(club, clock, name, rules, reason):
    ana = await new(club, "Ana")
    assert await ana.refusal("save_rules", name=name, rules=rules) == reason


async def test_the_limits_leave_room_to_replace_a_set(club, clock):
    peer = None
    for n in range(limits.RULE_SETS):
        if n % limits.RULE_SETS_EACH == 0:
            if peer:
                assert await peer.refusal("save_rules", name="x", rules={}) == "too_many_own_rules"
            peer = await new(club, f"Ana {n}")
        await peer.do("save_rules", name=f"set{n}", rules={})
    assert await peer.refusal("save_rules", name="x", rules={}) == "too_many_rules"
    await peer.do("save_rules", name=f"set{n}", rules=SWAPS)


async def test_a_house_preset_hides_a_set_of_its_name_without_losing_it(club, clock):
    await (await new(club, "Ana")).do("save_rules", name="ours", rules=SWAPS)
    for house, limit in (({"ours": Rules(limit=50)}, 50), ({}, 151)):
        await club.restart(presets=Presets(PRESETS | house))
        assert (await new(club, "Beto")).last("welcome")["presets"]["ours"]["limit"] == limit
