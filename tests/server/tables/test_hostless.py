"""A table that a program opens and runs, with no host."""

import pytest
import trio

from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_server.tables.setup import Chair, TableSetup
from tests.support.club import ONE_HAND, play


def open_for(club, *peers):
    chairs = tuple(Chair(club.id_of(peer.last("welcome")["name"])) for peer in peers)
    setup = TableSetup(
        preset="basic",
        rules=Rules(**ONE_HAND),
        seats=len(chairs),
        hints=False,
        turn_seconds=0,
        tournament=True,
        chairs=chairs,
    )
    return club.server.tables.open(setup)


async def test_its_players_are_brought_from_wherever_they_are_and_none_is_host(club, clock):
    (host,) = await club.table("Eva")
    ana, beto = await club.enter("Ana"), await club.watcher("Beto", host)
    caro = await club.enter("Caro")
    caro.drop()
    open_for(club, ana, beto, caro)
    await club.synced()
    assert [ana.seat, beto.seat, (await club.come_back(caro)).seat] == [0, 1, 2]
    assert (host.table["watchers"], ana.table["hosted"]) == ([], False)
    assert await ana.refusal("start") == "no_host"


async def test_nobody_is_given_two_seats(club, clock):
    (host,) = await club.table("Eva")
    with pytest.raises(Refusal, match="at_a_table"):
        open_for(club, await club.enter("Ana"), host)
    assert list(club.tables) == [1]


@pytest.mark.parametrize("players", ["play", "are away", "leave"])
async def test_it_is_played_to_the_end_and_counted_once(club, clock, players):
    peers = [await club.enter("Ana"), await club.enter("Beto")]
    table = open_for(club, *peers)
    table.start()
    await club.synced()
    if players == "play":
        await play(peers)
    for peer in peers:
        await peer.do("leave") if players == "leave" else peer.drop()
    await trio.sleep(3600)
    assert (club.rows("results"), table.status) == (1, "finished")
