"""Nobody holds a table hostage: stand-ins, the pause, the turn timer and clearing away."""

import pytest
import trio

from loba_server import limits
from loba_server.config import DEFAULT_GRACE
from tests.support.club import ONE_HAND, SUDDEN_DEATH, play, to_move


async def mover_and_other(club, **options):
    peers = await club.game("Ana", "Beto", **options)
    mover = to_move(peers)
    return mover, peers[1 - mover.seat]


async def with_an_offer(club, stake, **options):
    """The seat that has just been offered re-entry, and the other one."""
    peers = await club.game("Ana", "Beto", rules=SUDDEN_DEATH | {"stake": stake}, **options)
    await play(peers, until=lambda state: state["offers"])
    (seat,) = peers[0].state["offers"]
    return peers[seat], peers[1 - seat]


async def test_a_bot_stands_in_after_the_grace_until_the_player_returns(club, clock):
    away, other = await mover_and_other(club)
    away.drop()
    await trio.sleep(DEFAULT_GRACE - 0.1)
    assert (other.state["seq"], other.table["players"][away.seat]["stand_in"]) == (1, False)
    await trio.sleep(0.2)
    assert (other.state["seq"], other.table["players"][away.seat]["stand_in"]) == (2, True)

    back = await club.come_back(away)
    await trio.sleep(1000)
    assert (back.state["seq"], back.state["phase"], len(back.state["hand"])) == (2, "play", 10)
    assert not other.table["players"][away.seat]["stand_in"]


async def test_comings_and_goings_of_others_do_not_stretch_the_grace(club, clock):
    away, other = await mover_and_other(club)
    away.drop()
    await trio.sleep(DEFAULT_GRACE - 1)
    await club.watcher("Caro", other)
    await trio.sleep(1.1)
    assert other.table["players"][away.seat]["stand_in"]


async def test_the_host_calls_a_stand_in_sooner_and_it_plays_to_the_end(club, clock):
    ana, beto = await club.game("Ana", "Beto", bots=["easy"], rules=ONE_HAND)
    reasons = [await ana.refusal("stand_in", seat=seat) for seat in (1, 2, 3, -1)]
    assert reasons == ["too_soon", "bad_seat", "bad_seat", "bad_seat"]
    beto.drop()
    await ana.do("stand_in", seat=1)
    assert ana.table["players"][1]["stand_in"]
    await play([ana])
    assert ana.table["status"] == "finished"


@pytest.mark.parametrize("returning", ["back", "a move"])
async def test_anyone_calls_a_stand_in_for_a_host_who_has_walked_away(club, clock, returning):
    ana, beto = await club.game("Ana", "Beto")
    await play([beto], until=lambda state: state["turn"] == ana.seat)
    await trio.sleep(DEFAULT_GRACE - 1)
    assert await beto.refusal("stand_in", seat=ana.seat) == "too_soon"
    await trio.sleep(1)
    assert await ana.refusal("stand_in", seat=beto.seat) == "too_soon"
    watcher = await club.watcher("Caro", ana)
    assert await watcher.refusal("stand_in", seat=ana.seat) == "not_seated"
    await beto.do("stand_in", seat=ana.seat)
    await trio.sleep(1000)
    assert (beto.state["turn"], beto.table["host"]) == (beto.seat, beto.seat)
    assert ana.table["players"][ana.seat]["stand_in"]

    await play([beto], until=lambda state: state["turn"] == ana.seat)
    await (ana.do("back") if returning == "back" else ana.do("draw", source="stock"))
    seq = ana.state["seq"]
    await trio.sleep(1000)
    assert (ana.state["seq"], ana.table["players"][ana.seat]["stand_in"]) == (seq, False)


async def test_a_table_pauses_when_its_only_connected_player_has_walked_away(club, clock):
    idle, other = await mover_and_other(club)
    await trio.sleep(DEFAULT_GRACE)
    await other.do("stand_in", seat=idle.seat)
    await other.do("leave")
    seq = idle.state["seq"]
    await trio.sleep(1000)
    assert idle.state["seq"] == seq


@pytest.mark.parametrize("meanwhile", ["its player returns", "everyone goes", "its player moves"])
async def test_a_move_that_was_overtaken_while_the_bot_thought_is_not_made(club, clock, meanwhile):
    await club.restart(bot_delay=0)
    timed = meanwhile == "its player moves"
    mover, other = await mover_and_other(club, turn_seconds=10 * timed)
    think, thinking, may_answer = club.bot_runner.move, trio.Event(), trio.Event()

    async def think_slowly_once(*question):
        if thinking.is_set():
            await trio.sleep_forever()
        thinking.set()
        await may_answer.wait()
        return await think(*question)

    club.bot_runner.move = think_slowly_once
    if not timed:
        mover.drop()
    await thinking.wait()
    match meanwhile:
        case "its player returns":
            await club.come_back(mover)
        case "everyone goes":
            other.drop()
        case "its player moves":
            await mover.do("draw", source="stock")
    may_answer.set()
    await trio.sleep(100)
    assert club.tables[1].game.seq == 1 + timed


async def test_a_table_with_no_human_pauses_even_if_it_is_watched(club, clock):
    (ana,) = await club.game("Ana", bots=["easy", "easy"], turn_seconds=10)
    await play([ana], until=lambda _: ana.awaited)
    await play([ana], until=lambda _: not ana.awaited)
    watcher = await club.watcher("Caro", ana)
    ana.drop()
    await trio.sleep(3600)
    assert watcher.state["seq"] == ana.state["seq"]
    await club.come_back(ana)
    await trio.sleep(1.1)
    assert watcher.state["seq"] == ana.state["seq"] + 1


async def test_a_pause_uses_up_nobodys_grace(club, clock):
    away, other = await mover_and_other(club)
    away.drop()
    other.drop()
    await trio.sleep(3600)
    other = await club.come_back(other)
    await trio.sleep(DEFAULT_GRACE - 1)
    assert other.state["seq"] == 1
    await trio.sleep(2)
    assert other.state["seq"] > 1


async def test_without_a_timer_a_present_player_may_think_for_ever(club, clock):
    mover, _ = await mover_and_other(club)
    await trio.sleep(10 * limits.KEEP_GAME_SECONDS)
    assert (mover.state["seq"], mover.all("clock"), mover.all("left")) == (1, [], [])


async def test_the_timer_covers_a_whole_turn_and_a_bot_finishes_it(club, clock):
    mover, other = await mover_and_other(club, turn_seconds=30)
    assert other.last("clock")["seconds"] == 30
    await trio.sleep(20)
    await mover.do("draw", source="stock")
    mover = await club.come_back(mover)
    assert mover.last("clock")["seconds"] == 10
    await trio.sleep(9.9)
    assert other.state["seq"] == 2
    await trio.sleep(10)
    assert (other.awaited, other.state["phase"]) == (True, "draw")
    assert mover.last("clock")["seconds"] == 30


async def test_the_timer_covers_ready(club, clock):
    ana, beto = await club.game("Ana", "Beto", turn_seconds=30)
    await play([ana, beto], until=lambda state: state["phase"] == "hand_over")
    await trio.sleep(20)
    await ana.do("ready")
    await trio.sleep(9.9)
    assert ana.state["waiting"] == [1]
    await trio.sleep(0.2)
    assert ana.state["hand_no"] == 2


@pytest.mark.parametrize(("stake", "phase"), [(0, "draw"), (5, "game_over")])
async def test_the_timer_takes_a_free_reentry_but_never_spends_chips(club, clock, stake, phase):
    offered, other = await with_an_offer(club, stake, turn_seconds=30)
    await other.do("ready")
    await trio.sleep(29.9)
    assert other.state["offers"] == [offered.seat]
    await trio.sleep(0.2)
    assert (other.state["phase"], other.state["pot"]) == (phase, 2 * stake)


async def test_a_stand_in_never_spends_chips(club, clock):
    offered, other = await with_an_offer(club, stake=5)
    offered.drop()
    await play([other])
    assert (other.state["winner"], other.state["pot"]) == (other.seat, 10)


async def test_a_player_who_is_out_has_time_to_read_the_bots_scores(club, clock):
    rules = SUDDEN_DEATH | {"limit": 60, "max_reentries": 0}
    (ana,) = await club.game("Ana", bots=["easy"] * 4, rules=rules)
    while not ana.state["out"][0]:  # by never melding
        if not ana.awaited:
            await trio.sleep(0.5)
        elif ana.state["phase"] == "play":
            await ana.do("discard", card=min(ana.state["hand"]))
        else:
            await ana.do("draw" if ana.state["phase"] == "draw" else "ready", source="stock")
    await trio.sleep(5)
    assert ana.state["phase"] == "hand_over"
    await trio.sleep(1.1)
    assert ana.state["phase"] == "draw"


async def test_an_absent_host_lends_the_role_to_somebody_present_and_gets_it_back(club, clock):
    ana, beto, caro = await club.table("Ana", "Beto", "Caro")
    ana.drop()
    await trio.sleep(DEFAULT_GRACE - 1)
    beto.drop()
    assert caro.table["host"] == 0
    await trio.sleep(2)
    await caro.do("add_bot")
    await club.come_back(ana)
    assert (caro.table["host"], await caro.refusal("start")) == (0, "not_host")


async def test_time_away_in_the_waiting_room_costs_no_grace(club, clock):
    ana, beto = await club.table("Ana", "Beto")
    beto.drop()
    await trio.sleep(10 * DEFAULT_GRACE)
    await ana.do("start")
    await play([ana], until=lambda _: not ana.awaited)
    await trio.sleep(DEFAULT_GRACE - 0.1)
    assert not ana.table["players"][1]["stand_in"]
    await trio.sleep(0.2)
    assert ana.table["players"][1]["stand_in"]


async def test_time_away_during_others_turns_costs_neither_grace_nor_the_hosts_role(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    await play([ana], until=lambda _: beto.awaited)
    ana.drop()
    await trio.sleep(10 * DEFAULT_GRACE)
    await play([beto], until=lambda _: not beto.awaited)
    await trio.sleep(DEFAULT_GRACE - 0.1)
    assert (beto.table["players"][0]["stand_in"], beto.table["host"]) == (False, 0)
    await trio.sleep(0.2)
    assert (beto.table["players"][0]["stand_in"], beto.table["host"]) == (True, 1)


@pytest.mark.parametrize(
    ("status", "kept", "games_left"),
    [
        ("waiting", limits.KEEP_IDLE_TABLE_SECONDS, 0),
        ("playing", limits.KEEP_GAME_SECONDS, 0),
        ("finished", limits.KEEP_IDLE_TABLE_SECONDS, 1),
    ],
)
async def test_an_abandoned_table_is_cleared_away(club, clock, status, kept, games_left):
    seat = club.table if status == "waiting" else club.game
    peers = await seat("Ana", "Beto", rules=ONE_HAND)
    if status != "waiting":
        await play(
            peers, until=lambda state: state["seq"] > 3 and peers[0].table["status"] == status
        )
    watcher = await club.watcher("Caro", peers[0])
    for peer in peers:
        peer.drop()
    await trio.sleep(kept - 1)
    assert watcher.all("left") == []
    await trio.sleep(2)
    assert watcher.last("left")["why"] == "closed"
    assert (club.rows("tables"), club.rows("games")) == (0, games_left)
    assert bool(club.rows("moves")) == bool(games_left)
    assert (await club.come_back(peers[0])).table is None
    assert await club.turned_away("Beto") is None
