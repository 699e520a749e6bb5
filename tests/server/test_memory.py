import gc
from collections import Counter

import trio
from trio.testing import wait_all_tasks_blocked

from loba_server import limits
from tests.server.club import ONE_HAND, play


async def an_evening(club, number):
    """Every way of coming and going, under names that are never used again."""
    host, guest = await club.game(f"A{number}", f"B{number}", bots=["easy"], rules=ONE_HAND)
    watcher = await club.watcher(f"C{number}", host)
    follower = await club.enter(f"D{number}")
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
    """The server's live objects by class, and the size of all that the lobby and door collect."""
    await wait_all_tasks_blocked()
    gc.collect()
    classes = Counter(map(type, gc.get_objects()))
    ours = {cls: n for cls, n in classes.items() if str(cls.__module__).startswith("loba_")}
    fields = vars(club.lobby) | vars(club.door)
    sizes = {name: len(value) for name, value in fields.items() if isinstance(value, dict | set)}
    return ours, sizes, trio.lowlevel.current_statistics().tasks_living


async def test_memory_does_not_grow_with_games_finished_or_clients_gone(club, clock):
    for number in range(2):
        await an_evening(club, number)
    before = await footprint(club)
    for number in range(2, 6):
        await an_evening(club, number)
    assert club.rows("results") == 6
    assert await footprint(club) == before
