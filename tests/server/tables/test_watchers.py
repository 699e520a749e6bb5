"""Taking a seat late, rematches, and staying out of a table."""

import trio

from loba_client.model.session.audit import Audit
from loba_protocol.messages import parse_message
from tests.support.club import play
from tests.support.night import agree_to, back, debts, finish_hand, game, guest, notices, watcher


async def let_in(host, peer, **seat):
    await peer.do("ask_seat", **seat)
    await host.do("answer_ask", name=peer.last("welcome")["name"], accept=True)


async def verdict(peer):
    audit, table = Audit(peer.all("table")[0]["commitment"]), None
    for message in map(parse_message, peer.heard):
        table = message if type(message).__name__ == "TableInfo" else table
        if type(message).__name__ == "View":
            audit.saw(table, message)
    return audit.judge(parse_message(await peer.fetch("get_game", game=1)))


async def test_a_latecomer_sits_down_when_the_hand_ends_and_the_deals_check_out(club, clock):
    ana, beto = peers = await game(club, "Ana", "Beto", max_hands=2)
    eva = await watcher(club, "Eva", ana)
    await let_in(ana, eva)
    assert eva.seat is None and eva.table["asks"] == [
        {"name": "Eva", "seat": None, "accepted": True}
    ]
    await finish_hand(club, peers)
    *totals, hers = eva.state["scores"]
    assert (eva.seat, hers, eva.state["pot"], eva.table["asks"]) == (2, max(totals), 30, [])
    await play([ana, beto, eva])
    assert [await verdict(peer) for peer in (ana, eva)] == ["consistent"] * 2
    rows = (await eva.fetch("get_standings"))["tonight"]
    assert {row["name"]: row["hands"] for row in rows} == {"Ana": 2, "Beto": 2, "Eva": 1}


async def test_a_late_seat_outlives_the_server(club, clock):
    ana, _ = peers = await game(club, "Ana", "Beto")
    await finish_hand(club, peers)
    await let_in(ana, eva := await watcher(club, "Eva", ana))
    before = eva.state
    await club.restart()
    assert (await back(club, eva)).state == before


async def test_whoever_takes_a_bots_seat_plays_it_for_their_own_record(club, clock):
    whose = "Cuis·bot"
    ana, beto = await game(club, "Ana", "Beto", bots=1, max_hands=2)
    await beto.do("leave")
    eva, seat = await watcher(club, "Eva", ana), ana.names.index(whose)
    await let_in(ana, eva, seat=seat)
    await finish_hand(club, [ana])
    assert (eva.seat, ana.names[seat], len(eva.all("welcome"))) == (seat, "Eva", 1)
    await play([ana, eva])
    hands = {r["name"]: r["hands"] for r in (await eva.fetch("get_standings"))["tonight"]}
    assert hands["Eva"] == hands["Ana"] - 1 and whose not in hands
    assert (await eva.fetch("get_game", game=1))["players"] == ana.names
    assert await verdict(eva) == "consistent"


async def test_only_the_host_answers_and_only_a_vacant_seat_can_be_had(club, clock):
    ana, beto = await game(club, "Ana", "Beto")
    eva = await watcher(club, "Eva", ana)
    assert await eva.refusal("ask_seat", seat=1) == "not_away"
    assert await eva.refusal("ask_seat", seat=-1) == "bad_seat"
    assert await beto.refusal("ask_seat") == "already_seated"
    await eva.do("ask_seat")
    for peer in (eva, beto):
        assert await peer.refusal("answer_ask", name="Eva", accept=True) == "not_host"
    await ana.do("answer_ask", name="eva", accept=False)
    assert (notices(eva), eva.table["asks"]) == (["seat_denied"], [])
    beto.drop()
    assert await eva.refusal("ask_seat", seat=1) == "not_away"  # a phone has only locked
    await ana.do("stand_in", seat=1)
    await eva.do("ask_seat", seat=1)


async def test_two_cannot_have_one_seat(club, clock):
    (ana,) = await game(club, "Ana", bots=1)
    eva, flor = [await watcher(club, name, ana) for name in ("Eva", "Flor")]
    for peer in (eva, flor):
        await let_in(ana, peer, seat=1)
    await finish_hand(club, [ana])
    assert (eva.seat, flor.seat, notices(flor)) == (1, None, ["seat_gone"])


async def test_a_watcher_sits_down_for_a_rematch_with_other_rules(club, clock):
    ana, beto = peers = await game(club, "Ana", "Beto", max_hands=1)
    eva = await watcher(club, "Eva", ana)
    await play(peers)
    await eva.do("ask_seat")
    change = {"type": "create", "preset": "argentina", "rules": {"stake": 50}}
    assert await ana.refusal("rematch", change=change | {"seats": 1}) == "seat_count"
    await ana.do("rematch", change=change)
    await club.synced()
    assert beto.names == ["Ana", "Beto", "Eva"]
    assert (beto.table["preset"], beto.table["rules"]["stake"]) == ("argentina", 50)
    await (await watcher(club, "Flor", ana)).do("ask_seat")
    for peer in (beto, eva):
        assert await ana.refusal("start") == "not_accepted"
        await peer.do("accept_terms", terms={"stake": 50})
    await ana.do("start")
    assert eva.state["pot"] == 200


async def test_the_removed_stay_out_under_any_name_until_the_host_relents(club, clock):
    ana, beto = await game(club, "Ana", "Beto")
    troll = await watcher(club, "Troll", ana, "192.0.2.7")
    assert await beto.refusal("remove_watcher", name="Troll") == "not_host"
    await ana.do("remove_watcher", name="Troll")
    await ana.do("remove", seat=1)
    assert (troll.last("left")["why"], ana.table["removed"]) == ("removed", ["Troll", "Beto"])
    await club.restart()
    ana, beto = await back(club, ana), await back(club, beto)
    for peer in (beto, await guest(club, "Troll"), await guest(club, "Other", "192.0.2.7")):
        assert [await peer.refusal(way, table=1) for way in ("watch", "join")] == [
            "removed_from_table"
        ] * 2
    await ana.do("readmit", name="Beto")
    await beto.do("join", table=1)
    assert beto.seat == 1


async def test_a_removal_keeps_out_nobody_else_behind_the_same_address(club, clock):
    (ana,) = await game(club, "Ana", bots=1)
    await guest(club, "Honest", "192.0.2.7")
    await watcher(club, "Troll", ana, "192.0.2.7")
    await ana.do("remove_watcher", name="Troll")
    assert (await watcher(club, "Later", ana, "192.0.2.7")).table["watchers"] == ["Later"]


async def test_somebody_who_is_out_plays_elsewhere_and_gets_the_result(club, clock):
    peers = await game(club, "Ana", "Beto", "Caro", limit=60, max_reentries=0)
    await play(peers, lambda state: any(state["out"]))
    assert peers[0].state["out"].count(True) == 1
    loser = peers.pop(peers[0].state["out"].index(True))
    await loser.do("leave")
    await loser.do("create")
    await agree_to("stop", *peers)
    await club.synced()
    winner = peers[0].names[peers[0].state["winner"]]
    assert loser.last("notice")["data"] == {"table": 1, "names": [winner], "chips": "-10"}
    assert (loser.last("welcome")["name"], winner, 10) in await debts(loser)


async def test_a_winner_who_is_removed_afterwards_has_still_won(club, clock):
    ana, _ = peers = await game(club, "Ana", "Beto", max_hands=1)
    await play(peers)
    await ana.do("remove", seat=1)
    assert (ana.table["removed"], ana.table["players"][1]["removed"]) == (["Beto"], False)


async def test_a_game_with_a_late_seat_and_a_stop_in_mid_hand_can_be_reviewed(club, clock):
    ana, _ = peers = await game(club, "Ana", "Beto")
    await finish_hand(club, peers)
    await let_in(ana, eva := await watcher(club, "Eva", ana))
    await play([*peers, eva], lambda state: state["phase"] == "play")
    await agree_to("stop", *peers, eva)
    await eva.do("get_review", game=1)
    await trio.sleep(5)
    assert eva.last("review")["players"] == ["Ana", "Beto", "Eva"]
