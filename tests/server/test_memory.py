import gc
import re
from collections import Counter

import trio
from trio.testing import wait_all_tasks_blocked

from loba_server import limits
from tests.support.club import ONE_HAND, play
from tests.support.night import game

# Not the bots, whose caches are bounded and fill slowly.
WATCHED = r"loba_server\.(?!bots)|loba_common\.state|loba_protocol"


async def an_evening(club, number):
    """Every way of coming and going, by the same people."""
    host, guest = await game(club, "Ana", "Beto", bots=1, stake=0, **ONE_HAND)
    watcher = await club.watcher("Caro", host)
    follower = await club.enter("Dani")
    await follower.do("list_tables", follow=True)
    guest = await club.come_back(guest)
    await play([host, guest])
    if number % 2:
        await host.do("leave")
        await guest.do("leave")
    for peer in (host, guest, watcher, follower):
        peer.drop()
    await trio.sleep(limits.KEEP_IDLE_TABLE_SECONDS + 1)


async def footprint(club):
    """The server's live objects by class, and the size of all that they collect."""
    await wait_all_tasks_blocked()
    gc.collect()
    objects = gc.get_objects()
    classes = Counter(map(type, objects))
    ours = {cls: n for cls, n in classes.items() if re.match(WATCHED, str(cls.__module__))}
    sizes = Counter()
    for part in (each for each in objects if type(each) in ours):
        for name, value in getattr(part, "__dict__", {}).items():
            if isinstance(value, dict | set | list):
                sizes[type(part), name] += len(value)
    return ours, sizes, trio.lowlevel.current_statistics().tasks_living


async def test_memory_does_not_grow_with_games_finished_or_clients_gone(club, clock):
    for number in range(2):
        await an_evening(club, number)
    before = await footprint(club)
    for number in range(2, 6):
        await an_evening(club, number)
    assert club.rows("results") == 6
    assert await footprint(club) == before


async def test_wrong_guesses_are_forgotten(club, clock):
    async def guess_from(ip):
        assert await club.turned_away("Eva", ip, password="te") == "password_wrong"
        await trio.sleep(limits.GUESS_SECONDS)

    await club.restart(password="mate")
    await guess_from("192.0.2.1")
    before = await footprint(club)
    for number in range(2, 10):
        await guess_from(f"192.0.2.{number}")
    assert await footprint(club) == before
