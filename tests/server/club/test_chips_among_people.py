"""The cases of chips and results among people, one by one."""

import time

import pytest
import trio

from loba_server import limits
from loba_server.config import DEFAULT_GRACE
from tests.support.club import ONE_HAND, play
from tests.support.night import (
    agree_to,
    back,
    debts,
    finish_hand,
    game,
    guest,
    notices,
    organizer,
    put_totals,
    watcher,
)
from tests.support.tournament import TournamentRoom

TERMS = {"stake": 10, "hints": False}


async def after_a_hand(club, names, totals, **rules):
    peers = await game(club, *names.split(), **rules)
    await finish_hand(club, peers)
    put_totals(club, totals, peers[0].table["table"])
    return peers


async def settled(club, winner, loser):
    peers = await after_a_hand(club, f"{winner} {loser}", (0, 5))
    await agree_to("stop", *peers)
    for peer in peers:
        await peer.do("leave")
    return peers


async def records(peer):
    rows = (await peer.fetch("get_standings"))["all_time"]
    assert sum(row["chips"] for row in rows) == 0
    return {row["name"]: (row["games"], row["wins"], row["chips"]) for row in rows}


async def rated(peer):
    return {row["name"]: row["rating"] for row in (await peer.fetch("get_ratings"))["ratings"]}


@pytest.mark.parametrize("trick", ["remove", "stand_in"])
async def test_a_host_cannot_settle_alone_and_the_leaders_chips_stay_hers(club, clock, trick):
    olga = await organizer(club)
    host, ana = await after_a_hand(club, "Hugo Ana", (90, 0))
    ana.drop()
    await host.do(trick, seat=1)
    await host.do("propose", ending="stop")
    await trio.sleep(10 * DEFAULT_GRACE)
    assert host.table["proposal"]["awaited"] == ["Ana"]
    assert [player["chips"] for player in host.table["players"]] == [-10, 10]
    await olga.do("close_table", table=1, settle=True)
    await club.restart()
    ana = await back(club, ana)
    assert (await debts(ana), notices(ana)) == ([("Hugo", "Ana", 10)], ["result_chips"])
    assert notices(await back(club, ana)) == []


async def test_with_no_stake_a_stop_waits_for_the_whole_grace_and_no_longer(club, clock):
    host, ana = await after_a_hand(club, "Hugo Ana", (0, 90), stake=0)
    ana.drop()
    await host.do("stand_in", seat=1)
    await host.do("propose", ending="stop")
    await trio.sleep(DEFAULT_GRACE - 1)
    assert host.table["status"] == "playing"
    await trio.sleep(2)
    assert host.table["status"] == "finished"


async def test_a_host_who_removes_the_leader_and_leaves_has_only_given_up(club, clock):
    host, ana = await after_a_hand(club, "Hugo Ana", (90, 0))
    await host.do("remove", seat=1)
    await host.do("leave")
    await ana.do("join", table=1)
    await agree_to("stop", ana)
    assert await debts(ana) == [("Hugo", "Ana", 10)]


@pytest.mark.parametrize("totals", [(0, 90), (90, 0)])
async def test_a_substitute_neither_collects_nor_pays(club, clock, totals):
    olga = await organizer(club)
    host, ana = await after_a_hand(club, "Hugo Ana", totals)
    late = await watcher(club, "Lalo", host)
    ana.drop()
    await host.do("stand_in", seat=1)
    await late.do("ask_seat", seat=1)
    await host.do("answer_ask", name="Lalo", accept=True)
    assert (late.seat, late.table["players"][1]["owner"]) == (1, "Ana")
    await olga.do("close_table", table=1, settle=True)
    assert await debts(host) == [("Ana", "Hugo", 10) if totals[1] else ("Hugo", "Ana", 10)]
    assert "Lalo" not in await records(host)


@pytest.mark.parametrize("seat", [None, 2])
async def test_a_latecomer_with_no_scored_hand_owes_and_wins_nothing(club, clock, seat):
    peers = await after_a_hand(club, "Hugo Ana", (5, 5, 5), bots=1)
    peers.append(late := await watcher(club, "Lalo", peers[0]))
    await late.do("ask_seat", seat=seat)
    await peers[0].do("answer_ask", name="Lalo", accept=True)
    await agree_to("stop", *peers)
    assert await debts(late) == []
    assert sorted((await records(late)).values()) == [(1, 1, 0)] * 3
    assert "Lalo" not in await records(late)


@pytest.mark.parametrize(("totals", "owed"), [((0, 90), [("Ana", "Hugo", 10)]), ((90, 0), [])])
async def test_one_who_gives_up_is_last_and_cannot_win_through_the_bot(club, clock, totals, owed):
    host, ana = await after_a_hand(club, "Hugo Ana", totals)
    await ana.do("leave")
    await agree_to("stop", host)
    assert (await debts(ana), (await records(ana))["Ana"]) == (owed, (1, 0, -10))
    assert (ratings := await rated(ana))["Hugo"] > 1500 > ratings["Ana"]
    (row,) = (await ana.fetch("list_games"))["games"]
    assert (row["players"], row["winner"]) == (["Hugo", "Ana"], "Hugo" if owed else "Bot 1")


async def test_a_stand_in_that_is_called_early_does_not_decline_her_reentry(club, clock):
    host, ana = peers = await game(club, "Hugo", "Ana", limit=10, reentry="always")
    put_totals(club, (-500, 500))
    await finish_hand(club, peers)
    ana.drop()
    await host.do("stand_in", seat=1)
    await trio.sleep(DEFAULT_GRACE - 1)
    assert host.state["offers"] == [1]
    await watcher(club, "Lalo", host)
    await host.do("give_seat", seat=1, name="Lalo")
    assert await club.user("Lalo").outbox.link.refusal("reenter", accept=True) == "not_your_chips"


@pytest.mark.parametrize("how", ["leave", "stop", "walk away"])
async def test_one_of_its_players_cannot_destroy_a_kept_game(club, clock, how):
    host, ana = peers = await game(club, "Hugo", "Ana", stake=0)
    await agree_to("keep", *peers)
    await host.do("join", table=1)
    await host.do("resume")
    if how != "walk away":
        await (host.do("leave") if how == "leave" else host.do("propose", ending="stop"))
    await trio.sleep(2 * DEFAULT_GRACE)
    host.drop()
    await trio.sleep(2 * limits.KEEP_GAME_SECONDS)
    await ana.do("join", table=1)
    assert (ana.seat, ana.table["status"]) == (1, "playing")


async def test_the_terms_are_listed_and_no_others_are_accepted(club, clock):
    (host,) = await club.table("Hugo", rules={"stake": 10})
    ana = await guest(club, "Ana")
    assert (await ana.fetch("list_tables"))["tables"][0]["terms"] == TERMS
    assert await ana.refusal("join", table=1, terms={"stake": 1}) == "terms_changed"
    await ana.do("join", table=1, terms=TERMS)
    await host.do("start")


@pytest.mark.parametrize("why", ["a higher stake", "hints", "she was away"])
async def test_a_rematch_asks_again(club, clock, why):
    host, ana = peers = await game(club, "Hugo", "Ana", **ONE_HAND)
    await play(peers)
    change = {"a higher stake": {"rules": {"stake": 99}}, "hints": {"hints": True}}.get(why)
    if change is None:
        ana.drop()
    await host.do("rematch", change=change)
    await club.restart()
    host, ana = await back(club, host), await back(club, ana)
    assert await host.refusal("start") == "not_accepted"
    await ana.do("accept_terms", terms=ana.table["terms"])
    await host.do("start")


async def test_hints_are_on_against_bots_and_off_between_people(club, clock):
    (alone,), (host, _) = await game(club, "Sol", bots=1), await game(club, "Hugo", "Ana")
    assert (alone.table["hints"], host.table["hints"]) == (True, False)
    assert await host.refusal("hint") == "no_hints"


@pytest.mark.parametrize("used", [True, False])
async def test_each_hint_is_seen_and_its_game_is_marked_and_not_rated(club, clock, used):
    peers = await club.game("Hugo", "Ana", hints=True, rules=ONE_HAND)
    mover, other = sorted(peers, key=lambda peer: not peer.awaited)
    for _ in range(2 * used):
        await mover.do("hint")
    assert notices(other) == ["hint_used"] * 2 * used
    await club.restart()
    await play(peers := [await back(club, peer) for peer in peers])
    assert (await peers[0].fetch("list_games"))["games"][0]["coached"] == used
    assert bool(await rated(peers[0])) != used


async def test_a_stand_ins_win_gives_her_the_chips_and_no_win_rating_or_accuracy(club, clock):
    host, ana = await game(club, "Hugo", "Ana", **ONE_HAND)
    ana.drop()
    await host.do("stand_in", seat=1)
    await play([host], lambda state: state["seq"] > 6)
    await club.restart()
    host = await back(club, host)
    put_totals(club, (500, 0))
    await play([host])
    assert (await records(host))["Ana"] == (1, 0, 10)
    assert await rated(host) == {}
    accuracy = await host.fetch("get_accuracy", name="Ana")
    assert (accuracy["games"], accuracy["pending"]) == ([], 0)


async def test_a_game_changes_only_the_debts_between_its_own_players(club, clock):
    for winner, loser in (("Dani", "Ana"), ("Caro", "Beto"), ("Ana", "Beto"), ("Dani", "Ana")):
        dani, _ = await settled(club, winner, loser)
    listed = (await dani.fetch("get_standings"))["debts"]
    assert [(d["payer"], d["payee"], d["chips"], d["games"]) for d in listed] == [
        ("Ana", "Dani", 20, [1, 4]),
        ("Beto", "Caro", 10, [2]),
        ("Beto", "Ana", 10, [3]),
    ]


async def test_a_payment_is_told_to_both_and_can_be_undone_for_a_while(club, clock, monkeypatch):
    for _ in range(2):
        dani, ana = await settled(club, "Dani", "Ana")
        ana.drop()
        await dani.do("mark_paid", evening=1, payer="Ana", payee="Dani", chips=10)
    await club.restart()
    dani, ana = await back(club, dani), await back(club, ana)
    second, first = (await dani.fetch("get_standings"))["paid_debts"]
    assert (first["games"], second["games"]) == ([1], [2])
    assert await ana.refusal("undo_paid", **first) == "not_payee"
    await dani.do("undo_paid", **first)
    assert (notices(ana), await debts(ana)) == (["paid", "unpaid"], [("Ana", "Dani", 10)])
    assert await dani.refusal("undo_paid", **first) == "no_such_debt"
    later = time.time() + limits.UNDO_PAID_SECONDS + 5
    monkeypatch.setattr(time, "time", lambda: later)
    assert await dani.refusal("undo_paid", **second) == "no_such_debt"


async def test_a_round_keeps_the_game_that_it_interrupts_and_the_organizer_is_warned(club, clock):
    room = await TournamentRoom.opened(club)
    dani, zoe = room.peers["Dani"], await guest(club, "Zoe")
    await dani.do("create")
    await zoe.do("join", table=1)
    await dani.do("start")
    before = zoe.state
    assert room.news["busy"] == ["Dani"]
    await room.step("next")
    assert "kept_for_tournament" in notices(zoe) and not dani.table["hosted"]
    await zoe.do("join", table=1)
    assert zoe.state == before and zoe.table["kept"]


async def test_a_final_that_is_cleared_away_decides_nothing(club, clock):
    room = await TournamentRoom.opened(club, rounds=1, final=True)
    await room.step("next")
    await room.play()
    await room.step("next", "next")
    await room.organizer.do("close_table", table=max(club.tables), settle=False)
    assert room.news["stage"] == "finished"
    assert {entry["final_place"] for entry in room.news["standings"]} == {0}


async def test_a_host_does_not_overrule_the_organizer(club, clock):
    olga = await organizer(club)
    host, _ = await club.table("Hugo", "Troll")
    await olga.do("penalize", name="Troll", penalty="remove")
    await olga.do("join", table=1)
    assert host.table["protected"] == ["Olga", "Troll"]
    assert await host.refusal("readmit", name="Troll") == "organizers_word"
    assert await host.refusal("remove", seat=1) == "is_organizer"
    olga.drop()
    assert await host.refusal("remove", seat=1) == "is_organizer"
    for number in range(limits.REMOVED_A_TABLE):
        await watcher(club, name := f"W {number:b}".replace("1", "x"), host)
        await host.do("remove_watcher", name=name)
    assert "Troll" in host.table["removed"]
