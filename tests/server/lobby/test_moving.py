"""A server tells of its new addresses."""


async def test_everyone_hears_the_new_addresses_and_so_do_later_arrivals(club, clock):
    here = [*await club.game("Ana", "Beto"), await club.enter("", screen=True)]
    club.server.entrance.set_addresses(("10.1.0.9:7777",))
    await club.synced()
    told = [peer.last("addresses") for peer in here] + [(await club.enter("Caro")).last("welcome")]
    assert [each["addresses"] for each in told] == [["10.1.0.9:7777"]] * 4
