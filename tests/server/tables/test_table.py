"""A game in progress: who sees what, moves that come twice, hints and the checked deal."""

import re

import msgspec
import pytest
import trio

from loba_common.game import apply, new_game
from loba_common.shuffle import commitment_to, seed_from
from loba_protocol.messages import parse_message
from tests.support.club import ONE_HAND, play, to_move


def cards_in(frames):
    return set(re.findall(r"'(joker|(?:10|[2-9JQKA])[shdc])'", repr(frames)))


async def test_the_deal_and_a_draw_show_nobody_the_cards_of_another(club, clock):
    peers = await club.table("Ana", "Beto", "Caro")
    watcher = await club.watcher("Dani", peers[0])
    await peers[0].do("start")
    await to_move(peers).do("draw", source="stock")
    late_watcher = await club.watcher("Eva", peers[0])
    game = club.tables[1].game
    for peer in (watcher, late_watcher):
        assert cards_in(peer.heard) == {game.discards[-1]}
    for peer in peers:
        assert cards_in(peer.heard) == {*game.hands[peer.seat], game.discards[-1]}


async def test_the_secret_is_in_no_message_of_a_game(club, clock):
    peers = await club.game("Ana", "Beto", rules=ONE_HAND)
    await play(peers)
    assert club.tables[1].setup.secret not in repr([peer.heard for peer in peers])


async def test_a_draw_sent_twice_through_lag_draws_once(club, clock):
    peers = await club.game("Ana", "Beto")
    mover = to_move(peers)
    await mover.do("draw", source="stock", seq=1)
    assert await mover.refusal("draw", source="stock", seq=1) == "stale"
    assert await mover.refusal("draw", source="stock") == "already_drew"
    assert (len(mover.state["hand"]), club.rows("moves")) == (10, 1)

    await play(peers, until=lambda state: state["phase"] == "draw" and mover.awaited)
    assert await mover.refusal("draw", source="stock", seq=1) == "stale"


async def test_a_refused_move_reaches_nobody_else_and_is_not_stored(club, clock):
    peers = await club.game("Ana", "Beto")
    mover = to_move(peers)
    other = peers[1 - mover.seat]
    mover.heard.clear()
    assert await other.refusal("draw", source="stock") == "not_your_turn"
    assert (mover.heard, club.rows("moves")) == ([], 0)


@pytest.mark.parametrize("old_link", ["dropped", "half open"])
@pytest.mark.parametrize("order", ["before", "after"])
async def test_rejoining_at_the_moment_of_the_deal(club, clock, old_link, order):
    ana, beto = await club.table("Ana", "Beto")
    if old_link == "dropped":
        beto.drop()
    if order == "after":
        await ana.do("start")
    back = await club.come_back(beto)
    if order == "before":
        await ana.do("start")
    beto.drop()
    assert [player["connected"] for player in ana.table["players"]] == [True, True]
    assert [state["hand"] for state in back.all("state")] == [list(club.tables[1].game.hands[1])]


async def test_a_returning_player_is_told_the_hand_so_far(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    await play([ana, beto], until=lambda state: state["seq"] == 7)
    back = await club.come_back(beto)
    told = ["welcome", "profile", "table", "recap", "state", "chat_history", "ok"]
    assert [frame["type"] for frame in back.heard] == told
    assert back.last("recap")["events"] == [e for s in beto.all("state") for e in s["events"]]
    assert back.state == beto.state


async def test_bots_move_at_the_pace_set(club, clock):
    (ana,) = await club.game("Ana", bots=["easy", "normal", "hard"])
    await play([ana], until=lambda _: ana.awaited)
    await play([ana], until=lambda _: not ana.awaited)
    seq = ana.state["seq"]
    await trio.sleep(0.9)
    assert ana.state["seq"] == seq
    await trio.sleep(3)
    assert ana.state["seq"] == seq + 3


async def test_a_hint_is_a_legal_move_for_the_asker_alone(club, clock):
    peers = await club.table("Ana", "Beto", hints=True)
    assert await peers[0].refusal("hint") == "not_started"
    await peers[0].do("start")
    mover = to_move(peers)
    other = peers[1 - mover.seat]
    assert await other.refusal("hint") == "not_your_turn"
    assert await (await club.watcher("Caro", mover)).refusal("hint") == "not_seated"
    hint = await mover.fetch("hint")
    await mover.do(**hint["advice"]["move"], seq=hint["seq"])
    assert (other.table["hints"], other.all("hint")) == (True, [])


async def test_a_table_can_forbid_hints(club, clock):
    mover = to_move(await club.game("Ana", "Beto", hints=False))
    assert (mover.table["hints"], await mover.refusal("hint")) == (False, "no_hints")


async def test_the_record_proves_the_deal_that_was_promised(club, clock):
    ana, beto = await club.table("Ana", "Beto", rules=ONE_HAND)
    promise = ana.table["commitment"]
    assert await beto.refusal("entropy", commitment="other", value="ff") == "entropy_late"
    await beto.do("entropy", commitment=promise, value="c0ffee")
    await ana.do("start")
    assert await ana.refusal("entropy", commitment=promise, value="ff") == "entropy_late"
    await play([ana, beto])

    record = parse_message(await beto.fetch("get_game", game=ana.table["game"]))
    assert (commitment_to(record.secret), record.entropy) == (promise, ("", "c0ffee"))
    game = new_game(record.rules, 2, seed_from(record.secret, record.entropy))
    assert list(game.hands[1]) == beto.all("state")[0]["hand"]
    for seat, move in record.moves:
        game = apply(game, seat, move)
    assert msgspec.convert(beto.state["result"], type(game.result)) == game.result
