"""Leaving, removing, handing a seat over, and the rematch."""

import trio

from loba_server.config import DEFAULT_GRACE
from tests.support.club import ONE_HAND, play


async def test_a_player_who_leaves_is_replaced_by_a_bot_and_the_host_passes_on(club, clock):
    ana, beto, caro = await club.game("Ana", "Beto", "Caro", rules=ONE_HAND)
    beto.drop()
    await ana.do("leave")
    assert ana.last("left")["why"] == "left"
    assert (caro.table["players"][0]["bot"], caro.table["host"]) == (True, 2)
    ana.heard.clear()
    await play([caro])
    await club.synced()
    assert [frame.get("kind", frame["type"]) for frame in ana.heard] == ["profile", "result"]


async def test_a_player_who_left_may_take_the_seat_back(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    hand = beto.state["hand"]
    await beto.do("leave")
    await beto.do("join", table=1)
    await trio.sleep(100)
    assert (beto.state["seq"], beto.state["hand"]) == (1, hand)
    assert not ana.table["players"][1]["bot"]


async def test_a_player_who_left_and_watches_sees_no_hand(club, clock):
    _, beto = await club.game("Ana", "Beto")
    await beto.do("leave")
    await beto.do("watch", table=1)
    assert (beto.seat, beto.state["hand"]) == (None, [])


async def test_a_namesake_of_a_player_who_left_does_not_get_the_seat(club, clock):
    _, beto = await club.game("Ana", "Beto")
    await beto.do("leave")
    beto.drop()
    assert await (await club.enter("Beto")).refusal("join", table=1) == "already_started"


async def test_the_last_player_to_leave_closes_the_table(club, clock):
    (ana,) = await club.game("Ana", bots=["easy"])
    watcher = await club.watcher("Caro", ana)
    await ana.do("leave")
    assert [peer.last("left")["why"] for peer in (ana, watcher)] == ["left", "closed"]
    assert (await ana.fetch("list_tables"))["tables"] == []
    await watcher.do("leave")  # it crossed with the closing
    assert await watcher.refusal("leave") == "not_at_a_table"


async def test_the_host_removes_a_player_for_good(club, clock):
    ana, beto, caro = await club.game("Ana", "Beto", "Caro", bots=["easy"])
    for seat in (0, 3, 4, -1):
        assert await ana.refusal("remove", seat=seat) == "bad_seat"
    caro.drop()
    await ana.do("remove", seat=1)
    await ana.do("remove", seat=2)
    assert beto.last("left")["why"] == "removed"
    assert [player["bot"] for player in ana.table["players"]] == [False, True, True, True]
    for removed in (beto, await club.come_back(caro)):
        assert await removed.refusal("join", table=1) == "removed_from_table"


async def test_before_the_start_the_host_removes_players_and_bots(club, clock):
    ana, _, caro = await club.table("Ana", "Beto", "Caro", bots=["easy", "hard"])
    await ana.do("remove", seat=3)
    await ana.do("remove", seat=1)
    await ana.do("add_bot")
    assert (caro.names, caro.seat) == (["Ana", "Caro", "Puma·bot", "Tero·bot"], 1)


async def test_the_host_hands_a_seat_to_a_watcher_and_not_the_person(club, clock):
    ana, beto = await club.game("Ana", "Beto", rules=ONE_HAND)
    laptop = await club.watcher("Beto 2", ana)
    assert await ana.refusal("give_seat", seat=1, name="Beto 2") == "not_away"
    beto.drop()
    for name in ("Ana", "Nobody"):
        assert await ana.refusal("give_seat", seat=1, name=name) == "not_watching"

    await ana.do("give_seat", seat=1, name="beto 2")
    assert (laptop.name, laptop.seat, laptop.state) == ("Beto 2", 1, beto.state)
    assert ana.last("seat_given") == {"type": "seat_given", "player": "Beto", "to": "Beto 2"}
    assert (ana.table["watchers"], ana.table["players"][1]["connected"]) == ([], True)

    await club.restart()
    peers = [await club.come_back(ana), await club.come_back(laptop)]
    await play(peers)
    assert peers[1].table["status"] == "finished"
    assert (await club.come_back(beto)).table is None


async def test_a_rematch_keeps_table_seats_and_rules_but_not_the_deck(club, clock):
    rules = ONE_HAND | {"stake": 5}
    ana, beto, caro = await club.table("Ana", "Beto", "Caro", bots=["easy"], rules=rules)
    await ana.do("entropy", commitment=ana.table["commitment"], value="ab")
    assert await ana.refusal("rematch") == "not_finished"
    await ana.do("start")
    assert await ana.refusal("rematch") == "not_finished"
    await caro.do("leave")
    await play([ana, beto])
    before = ana.table

    await ana.do("rematch")
    assert (ana.table["table"], ana.table["rules"]) == (before["table"], before["rules"])
    assert (ana.names, ana.table["status"]) == (["Ana", "Beto", "Cuis·bot"], "waiting")
    assert ana.table["commitment"] != before["commitment"]
    assert ana.table["players"][0]["entropy"] == ""
    await ana.do("start")
    assert (ana.state["scores"], ana.state["pot"], ana.table["game"]) == ([0, 0, 0], 15, 2)
    await play([ana, beto])
    assert len((await ana.fetch("list_games"))["games"]) == 2


async def test_a_hosts_seat_that_is_handed_over_takes_the_role_along(club, clock):
    ana, beto = await club.table("Ana", "Beto")
    laptop = await club.watcher("Ana 2", ana)
    ana.drop()
    await trio.sleep(DEFAULT_GRACE + 1)
    await beto.do("give_seat", seat=0, name="Ana 2")
    await club.restart()
    await (await club.come_back(laptop)).do("start")
