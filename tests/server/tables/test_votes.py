"""Agreeing to stop, keeping a game, and what becomes of one that everybody leaves."""

import pytest
import trio
from msgspec.structs import replace

from loba_server import limits
from tests.support.club import play, to_move
from tests.support.night import agree_to, back, debts, finish_hand, game, guest, notices, watcher


async def test_a_stop_needs_everyone_who_is_there(club, clock):
    ana, beto, caro = peers = await game(club, "Ana", "Beto", "Caro", bots=1)
    await finish_hand(club, peers)
    assert await (await watcher(club, "Eva", ana)).refusal("propose", ending="stop") == "not_seated"
    await agree_to("stop", ana, beto)
    assert ana.table["proposal"] == {"ending": "stop", "by": "Ana", "awaited": ["Caro"]}
    assert await caro.refusal("vote", ending="keep", agree=True) == "no_proposal"
    await caro.do("vote", ending="stop", agree=False)
    assert (ana.table["proposal"], notices(ana), ana.table["status"]) == (
        None,
        ["plays_on"],
        "playing",
    )
    await agree_to("stop", caro, ana, beto)
    assert ana.state["stopped"] and ana.table["status"] == "finished"


@pytest.mark.parametrize("locks_first", [False, True])
async def test_a_phone_that_locks_has_not_agreed_and_a_staked_stop_waits_for_it(
    club, clock, locks_first
):
    ana, beto = peers = await game(club, "Ana", "Beto")
    await finish_hand(club, peers)
    if locks_first:
        beto.drop()
        await club.synced()
    await ana.do("propose", ending="stop")
    beto.drop()
    await club.synced()
    assert ana.table["status"] == "playing"
    await trio.sleep(3600)
    assert ana.table["status"] == "playing"
    await (await back(club, beto)).do("vote", ending="stop", agree=True)
    assert ana.table["status"] == "finished"


async def test_a_proposal_lapses_when_the_totals_change(club, clock):
    ana, _ = peers = await game(club, "Ana", "Beto")
    await ana.do("propose", ending="stop")
    await finish_hand(club, peers)
    assert (ana.table["proposal"], notices(ana)) == (None, ["proposal_lapsed"])


async def test_a_stop_in_the_first_hand_gives_the_stakes_back(club, clock):
    ana, beto = await game(club, "Ana", "Beto")
    await agree_to("stop", ana, beto)
    assert (beto.table["status"], notices(beto), await debts(ana)) == (
        "waiting",
        ["called_off"],
        [],
    )


async def test_a_kept_game_waits_a_year(club, clock):
    ana, beto = peers = await game(club, "Ana", "Beto", bots=1)
    await play(peers, lambda state: state["seq"] > 8)
    before = ana.state
    await agree_to("keep", ana, beto)
    assert beto.last("left")["why"] == "kept"
    await beto.do("create")  # free to play meanwhile
    await club.restart()
    await trio.sleep(365 * 24 * 3600)
    ana, beto = await guest(club, "Ana"), await guest(club, "Beto")
    assert await (await guest(club, "Eva")).refusal("join", table=1) == "already_started"
    await ana.do("join", table=1)
    await trio.sleep(3600)
    assert ana.state == before and ana.table["kept"]
    assert await ana.refusal("draw", source="stock") == "game_kept"
    await ana.do("leave")
    for peer in (beto, ana):
        await peer.do("join", table=1)
    await club.synced()
    assert not ana.table["kept"] and notices(beto) == ["resumed"]
    await finish_hand(club, [ana, beto])


async def test_a_kept_game_can_go_on_without_somebody(club, clock):
    ana, beto = await game(club, "Ana", "Beto")
    await agree_to("keep", ana, beto)
    await beto.do("join", table=1)
    await beto.do("resume")
    assert (beto.table["host"], beto.table["players"][0]["bot"]) == (1, True)
    await ana.do("join", table=1)
    await to_move([ana, beto]).move()


async def test_a_staked_game_is_settled_when_the_last_player_leaves(club, clock):
    peers = await game(club, "Ana", "Beto")
    await finish_hand(club, peers)
    totals, names = peers[0].state["scores"], peers[0].names
    for peer in peers:
        await peer.do("leave")
    await club.synced()
    assert not club.tables and [notices(peer) for peer in peers] == [["result_chips"]] * 2
    assert await debts(peers[0]) == [(*sorted(names, key=lambda n: -totals[names.index(n)]), 10)]


async def test_a_staked_game_is_settled_when_nobody_comes_back(club, clock):
    peers = await game(club, "Ana", "Beto")
    await finish_hand(club, peers)
    for peer in peers:
        peer.drop()
    await trio.sleep(limits.KEEP_GAME_SECONDS + 1)
    ana = await back(club, peers[0])
    assert not club.tables and notices(ana) == ["result_chips"] and len(await debts(ana)) == 1


async def test_those_who_leave_in_the_first_hand_are_told_that_the_stakes_go_back(club, clock):
    peers = await game(club, "Ana", "Beto")
    for peer in peers:
        await peer.do("leave")
    assert [notices(peer) for peer in peers] == [["stakes_back"]] * 2


async def test_a_kept_seat_cannot_be_given_away_while_its_owner_plays_elsewhere(club, clock):
    ana, beto = await game(club, "Ana", "Beto")
    await agree_to("keep", ana, beto)
    await beto.do("create")
    await ana.do("join", table=1)
    await watcher(club, "Eva", ana)
    assert await ana.refusal("give_seat", seat=1, name="Eva") == "game_kept"
    assert not beto.hung_up


async def test_a_proposal_to_keep_lapses_when_no_person_is_left_in(club, clock):
    ana, beto = peers = await game(club, "Ana", "Beto", bots=3, limit=40, reentry="always")
    table = club.tables[1]
    await finish_hand(club, peers)
    out, offers = (True, True, False, False, False), (0, 1)
    table.game = replace(table.game, out=out, offers=offers, waiting=(0, 1, 2, 3, 4))
    await ana.do("propose", ending="keep")
    for peer in (ana, beto):
        await peer.do("reenter", accept=False)
    await trio.sleep(10)
    assert club.tables == {1: table} and notices(ana)[0] == "proposal_lapsed"


async def test_kept_games_cannot_fill_the_server(club, clock, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_GAMES", 2)
    await agree_to("keep", *await game(club, "Ana", "Beto"))
    caro, dani = await game(club, "Caro", "Dani")
    await caro.do("propose", ending="keep")
    eva, _ = await game(club, "Eva", "Fede")
    assert await eva.refusal("propose", ending="keep") == "too_many_kept"
    await eva.do("propose", ending="stop")
    await dani.do("propose", ending="keep")
    assert dani.last("left")["why"] == "kept"
