"""What a table gives its clients to remember a game by."""

from tests.support.club import play


async def test_a_table_says_whether_it_has_memory_aids(club, clock):
    (ana,) = await club.table("Ana")
    (beto,) = await club.table("Beto", memory_aids=False)
    assert (ana.table["memory_aids"], beto.table["memory_aids"]) == (True, False)


async def test_whoever_comes_in_mid_hand_is_given_the_sheet_so_far(club, clock):
    peers = await club.game("Ana", "Beto")
    await play(peers, until=lambda state: state["hand_no"] == 2)
    ended = next(state for state in peers[0].all("state") if "result" in state)
    recap = (await club.come_back(peers[1])).last("recap")
    assert (recap["sheet"], recap["went_out"]) == (ended["sheet"], [ended["result"]["went_out"]])
