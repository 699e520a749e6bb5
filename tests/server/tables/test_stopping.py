"""A table's own operations for ending its game early."""

from tests.support.club import play

LONG = {"limit": 1000, "number_cards": "face", "stake": 5}


def in_hand(number):
    return lambda state: state["hand_no"] == number


async def two_at_a_game(club):
    ana, beto = [await club.enter(name) for name in ("Ana", "Beto")]
    await ana.do("create", rules=LONG)
    await beto.do("join", table=1)
    await ana.do("start")
    return ana, beto


async def test_a_stopped_game_has_its_result_and_its_record(club, clock):
    ana, _ = peers = await two_at_a_game(club)
    await play(peers, in_hand(2))
    totals = ana.state["scores"]
    club.tables[1].stop()
    await club.synced()
    assert (ana.state["scores"], ana.state["winner"]) == (totals, totals.index(min(totals)))
    assert (await ana.fetch("get_game", game=1))["moves"][-1] == [0, {"type": "stop"}]
    assert [row["hands"] for row in (await ana.fetch("get_standings"))["tonight"]] == [1, 1]


async def test_a_game_stopped_in_its_first_hand_does_not_count(club, clock):
    ana, _ = await two_at_a_game(club)
    commitment = ana.table["commitment"]
    club.tables[1].stop()
    await club.synced()
    await club.restart()
    ana = await club.come_back(ana)
    assert ana.table["status"] == "waiting" and ana.table["commitment"] != commitment
    assert (club.rows("games"), club.rows("results")) == (0, 0)


async def test_the_hand_in_play_is_the_last_also_after_a_restart(club, clock):
    peers = await two_at_a_game(club)
    club.tables[1].end_after_hand()
    await club.synced()
    await club.restart()
    peers = [await club.enter("", token=peer.token) for peer in peers]
    assert peers[0].table["last_hand"]
    await play(peers)
    assert (len(peers[0].state["sheet"]), peers[0].state["stopped"]) == (1, True)
