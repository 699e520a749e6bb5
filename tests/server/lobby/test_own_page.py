"""A person's own name and devices."""

import pytest

from loba_server import limits
from tests.support.night import back, game, guest


async def test_a_name_changes_everywhere_even_in_mid_game(club, clock):
    anna, beto = await game(club, "Anna", "Beto")
    caro = await guest(club, "Caro")
    await caro.do("list_tables", follow=True)
    await anna.do("set_name", name="Ana “la Tana”")
    await caro.do("set_name", name="CARO")
    assert anna.name == beto.names[0] == caro.last("table_listed")["row"]["players"][0]
    assert beto.all("notice")[0]["data"] == {"name": "Anna", "to": 'Ana "la Tana"'}
    assert (await caro.fetch("list_tables"))["people"] == ["CARO"]
    await club.restart()
    assert (await back(club, anna)).name == 'Ana "la Tana"'


@pytest.mark.parametrize(("name", "reason"), [("béto", "name_known"), ("Bot 1", "name_reserved")])
async def test_but_not_to_somebody_elses(club, clock, name, reason):
    ana, beto = await game(club, "Ana", "Beto")
    beto.drop()
    assert await ana.refusal("set_name", name=name) == reason


async def test_nor_without_end(club, clock):
    ana = await guest(club, "Ana")
    tries = [await ana.refusal("set_name", name=f"Ana {n}") for n in range(2, 9)]
    assert tries.count(None) == limits.OWN_CHANGE_BURST and tries[-1] == "too_often"


async def test_a_device_is_listed_and_signed_out_from_another(club, clock):
    borrowed = await guest(club, "Ana", device="Android\x1b[2J" + "x" * 99)
    await borrowed.do("set_pin", pin="4071")
    await (own := await club.claimant("Ana", device="iPhone")).do("try_pin", pin="4071")
    here, other = own.last("profile")["devices"]
    assert (here["label"], here["here"], other["here"]) == ("iPhone", True, False)
    assert other["label"] == "Android[2J" + "x" * 14
    await own.do("sign_out", device=other["device"])
    assert own.last("profile")["devices"] == [here]
    assert await own.refusal("sign_out", device=other["device"]) == "no_such_device"
    await own.ask("sign_out")
    assert own.hung_up and own.last("error")["reason"] == "signed_out"
    await club.restart()
    for peer in (borrowed, own):
        assert await club.turned_away("Ana", token=peer.token) == "token_withdrawn"


async def test_a_device_that_wakes_up_does_not_take_the_place_of_another(club, clock):
    old = await guest(club, "Ana", window="old")
    await old.do("set_pin", pin="4071")
    await (await club.claimant("Ana", window="new")).do("try_pin", pin="4071")
    assert await club.turned_away("", token=old.token, window="old", returning=True) == "replaced"
