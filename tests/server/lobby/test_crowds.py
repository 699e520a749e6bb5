"""Limits that stop one client, and that a crowd of honest guests never meets."""

import pytest
import trio

from loba_server import limits
from tests.support.club import play

ROUTER = "192.0.2.1"


def names(count):
    return [f"{number:b}".replace("0", "a").replace("1", "z") for number in range(count)]


async def abandon_a_game(club, name, ip="127.0.0.1"):
    peer = await club.enter(name, ip)
    for type in ("create", "add_bot", "start"):
        await peer.do(type)
    peer.drop()


async def test_sixty_guests_behind_one_address_are_neither_refused_nor_slowed(club, clock):
    for name in names(60):
        guest = await club.enter(name, ROUTER)
        await guest.do("create")
        for _ in range(4):
            guest = await club.enter(name, ROUTER, token=guest.token)
            await guest.do("chat", text="hola")
    assert trio.current_time() == 0


@pytest.mark.parametrize(("ip", "seconds"), [(ROUTER, 2), ("127.0.0.1", 0)])
async def test_a_flood_of_hellos_is_slowed_unless_it_is_the_hosts_own(club, clock, ip, seconds):
    for _ in range(limits.ADDRESS_HELLO_BURST + 2 * limits.ADDRESS_HELLOS_A_SECOND):
        await club.turned_away("Bot 1", ip)
    assert trio.current_time() == pytest.approx(seconds)


@pytest.mark.parametrize("restart", [False, True])
async def test_abandoned_games_keep_nobody_from_opening_a_table(club, clock, monkeypatch, restart):
    monkeypatch.setattr(limits, "TABLES", 5)
    for peer in await club.game("Ana", "Beto"):
        peer.drop()
    for name in names(10):
        await abandon_a_game(club, name)
    if restart:
        await club.restart()
    await club.table("Caro")
    assert len(club.tables) == 5 and club.tables[1].names == ("Ana", "Beto")


async def test_a_game_with_a_score_never_makes_room(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "TABLES", 1)
    peers = await club.game("Ana", "Beto")
    await play(peers, until=lambda state: state["hand_no"] == 2)
    for peer in peers:
        peer.drop()
    assert await (await club.enter("Caro")).refusal("create") == "too_many_tables"


async def test_one_address_has_only_its_share_of_the_tables(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "TABLES_AN_ADDRESS", 2)
    await abandon_a_game(club, "Ana", "192.0.2.2")
    for name in names(5):
        await abandon_a_game(club, name, ROUTER)
    assert list(club.tables) == [1, 5, 6]
    peers = [await club.enter(name, ROUTER) for name in ("Beto", "Caro", "Dani")]
    assert [await peer.refusal("create") for peer in peers] == [None, None, "too_many_own_tables"]


async def test_a_crowd_that_comes_and_goes_is_told_in_batches_that_lose_nothing(club, clock):
    crowd, sends = [], []
    for name in names(150):
        crowd.append(peer := await club.enter(name))
        await peer.do("list_tables", follow=True)
        peer.send = lambda data, send=peer.send: (sends.append(data), send(data))
    for peer in crowd[50:]:
        peer.drop()
    await crowd[0].do("create")
    await trio.sleep(1)
    assert len(sends) < 150**2 / 10
    for peer in crowd[1:50]:
        people = peer.last("tables")["people"]
        for change in peer.all("presence"):
            people.append(change["name"]) if change["here"] else people.remove(change["name"])
        assert (people, len(peer.all("table_listed"))) == (names(50)[1:], 1)
