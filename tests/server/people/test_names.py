"""Different names are different people, and seats stored under look-alikes all survive."""

import pytest

from loba_server.people import directory
from tests.support.club import Peer, play


@pytest.mark.parametrize("names", ["Ilia Lila", "मीना मोना", "Iara Lara", "Boti Ema Erna"])
async def test_different_people_play_together(club, clock, names):
    peers = await club.game(*names.split())
    assert peers[0].names == names.split()


@pytest.mark.parametrize("twin", ["lvan", "IVAN", "Іvan", "1van", "Iván"])
async def test_a_look_alike_does_not_pass_for_somebody_who_is_here_or_seated(club, clock, twin):
    ivan, _ = await club.game("Ivan", "Ana")
    assert await club.turned_away(twin) == "name_in_use"
    ivan.drop()
    assert (await club.enter(twin)).name == f"{twin} 2"


@pytest.mark.parametrize("together", [True, False])
async def test_two_stored_seats_whose_names_now_look_alike_both_survive(club, clock, together):
    with pytest.MonkeyPatch.context() as earlier:
        earlier.setattr(directory, "name_keys", lambda name: [name])
        if together:
            twins = await club.game("Søren", "Soren")
        else:
            twins = [(await club.game(name, bots=["easy"]))[0] for name in ("Søren", "Soren")]
    await club.restart()
    back = [await club.come_back(peer) for peer in twins]
    assert [(p.hung_up, p.seat, p.state) for p in back] == [(False, p.seat, p.state) for p in twins]
    back[0].drop()
    refusal = await Peer(club).ask("hello", protocol=1, name="Søren", exact=True)
    assert (refusal["reason"], refusal["data"]["name"]) == ("name_known", "Søren")
    back[0] = await club.come_back(twins[0])
    await play(back, until=lambda state: state["seq"] > 8)
    await back[0].do("leave")
    await back[0].do("create")
    assert not back[1].hung_up and (await club.come_back(twins[1])).state == back[1].state
