"""Any requests, from anyone, in any state: no bug is hit, and a restart changes nothing."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import msgspec
import pytest
import trio
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from trio.testing import MockClock

from loba_common.cards import DECK
from loba_common.plays import legal_moves
from loba_common.view import view_of
from loba_protocol.requests import _BY_TYPE
from loba_server.storage.database import RETRY_SECONDS
from tests.support.club import ONE_HAND, SUDDEN_DEATH, Peer, open_club, play
from tests.support.night import CODE

NAMES = ["Ana", "Beto", "Caro", "Dani"]

cards = st.sampled_from(sorted(set(DECK)))
junk = st.sampled_from([None, True, -1, 2**63, 2**64 - 1, 1.5, "", "\0", [], [[]], {}, {"a": 1}])
SENSIBLE = {
    "rules": st.just({"joker_swap": "yes"}),
    "terms": st.just({"stake": 1}),
    "emblem": st.sampled_from(["sun", ""]),
    "pin": st.sampled_from(["4071", "0000"]),
    "step": st.just("next"),
    "protocol": st.just(1),
    "name": st.sampled_from([*NAMES, "Ana 2", "Beto 2"]),
    "table": st.integers(1, 2),
    "game": st.just(1),
    "seat": st.integers(0, 3),
    "meld": st.integers(-1, 2),
    "card": cards,
    "cards": st.lists(cards, max_size=4),
    "source": st.sampled_from(["stock", "discard"]),
    "accept": st.booleans(),
    "text": st.text(max_size=5),
    "commitment": st.just(""),
    "value": st.just("ab"),
    "to": st.sampled_from([*NAMES, "discard", "bottom"]),
    **dict.fromkeys(("payer", "payee"), st.sampled_from(NAMES)),
    **dict.fromkeys(("agree", "settle", "locked"), st.booleans()),
    **dict.fromkeys(("evening", "chips", "paid"), st.just(1)),
    "ending": st.sampled_from(["stop", "keep"]),
    **dict.fromkeys(("pad", "version", "number"), st.integers(1, 2)),
    "players": st.lists(st.sampled_from(NAMES), min_size=2, max_size=3),
    "path": st.just("nowhere"),
    "hand": st.just({"points": [0, 120]}),
    "penalty": st.sampled_from(["mute", "remove", "ban"]),
}


def requests_of(type):
    fields = msgspec.structs.fields(_BY_TYPE[type])
    required = {field.name: SENSIBLE[field.name] for field in fields if field.required}
    spoiled = st.dictionaries(st.sampled_from(["seq", *(f.name for f in fields)]), junk, max_size=1)
    sensible = st.fixed_dictionaries({"type": st.just(type), **required})
    return st.one_of(sensible, st.builds(dict.__or__, sensible, spoiled))


SEATING = ["join", "watch", "leave", "remove", "stand_in", "back", "give_seat", "rematch", "start"]
SEATING += ["ask_seat", "answer_ask", "propose", "vote", "resume", "remove_watcher", "readmit"]
REQUESTS = {type: requests_of(type) for type in sorted(_BY_TYPE)}
actions = st.one_of(
    st.sampled_from(list(REQUESTS)).flatmap(REQUESTS.get),
    st.sampled_from(SEATING).flatmap(REQUESTS.get),
    st.sampled_from(["drop", "token", "no token", "claim", "confirm", "restart", "disk"]),
    st.integers(0, 50),  # which legal move
    st.sampled_from([1.0, 11.0, 61.0]),  # seconds that pass
)


def extras(who):
    """Dani is the organizer."""
    return {"organizer": CODE if who == 3 else None}


async def reach(club, state):
    rules = ONE_HAND if state == "finished" else SUDDEN_DEATH | {"stake": 1}
    await club.restart(organizer_code=CODE)
    peers = [await club.enter(name, **extras(who)) for who, name in enumerate(NAMES)]
    await peers[0].do("create", rules=rules, turn_seconds=10)
    await peers[1].do("join", table=1)
    await peers[0].do("add_bot", level="easy")
    if state != "waiting":
        await peers[0].do("start")
    if state in ("hand_over", "finished"):
        await play(peers[:2], until=lambda view: view.get("result"))
    await peers[2].do("watch", table=1)
    return peers


def snapshot(club):
    return {number: (table.setup, table.game) for number, table in club.tables.items()}


def check_everyone_is_in_one_place_and_sees_what_they_may(club, peers):
    tables = club.tables.values()
    seated = [person for table in tables if not table.setup.kept for person in table.seat_of]
    assert len(seated) == len(set(seated))
    present = [(user, t.number) for t in tables for user in t.attendance.users.values()]
    assert len(present) == len(set(present))
    assert set(present) == {(user, user.table) for user in club.online.values() if user.table}
    for user in club.online.values():
        peer = user.outbox.link
        assert peer in peers and not peer.hung_up
        if (table := club.tables.get(user.table)) and not club.database.stalled:
            seat = table.seat_of.get(user.id)
            assert (peer.seat, peer.names) == (seat, list(table.names))
            if table.game:
                assert peer.state["hand"] == list(view_of(table.game, seat).hand)


async def act(club, peers, tokens, who, action):
    peer = peers[who]
    if welcome := peer.last("welcome"):
        tokens[who] = welcome["token"]
    match action:
        case float():
            await trio.sleep(action)
        case "restart":
            club.let_disk_work(True)
            await trio.sleep(RETRY_SECONDS if club.database.stalled else 0)
            await club.synced()
            before = snapshot(club)
            await club.restart()
            assert snapshot(club) == before
            for each in peers:
                each.hang_up()
        case "disk":
            club.let_disk_work(club.disk.full)
        case "drop":
            peer.drop()
        case "confirm":
            for claimant in list(club.server.people.claimants.values()):
                assert (
                    await peers[3].refusal("answer_claim", name=claimant.name, accept=True)
                    != "internal"
                )
        case _ if peer.hung_up or action in ("token", "no token", "claim"):
            if new_device := action in ("no token", "claim"):
                peer.drop()
            peers[who] = Peer(club)
            fields = {"claim": action == "claim"} if new_device else {"token": tokens[who]}
            await peers[who].ask("hello", protocol=1, name=NAMES[who], **fields, **extras(who))
            peer.drop()
        case int():
            for table in club.tables.values():
                for player, seat in table.seat_of.items():
                    if (
                        table.game
                        and seat in table.game.awaited
                        and player in table.attendance.users
                    ):
                        moves = legal_moves(table.game.rules, view_of(table.game, seat))
                        move = msgspec.to_builtins(moves[action % len(moves)])
                        assert await table.attendance.users[player].outbox.link.refusal(**move) in (
                            None,
                            "storage",
                            "no answer yet",
                            "game_kept",
                        )
        case dict():
            before, began = snapshot(club), trio.current_time()
            reason = await peer.refusal(**action)
            assert reason != "internal"
            assert (
                reason in (None, "no answer yet")
                or snapshot(club) == before
                or trio.current_time() > began
            )


@pytest.mark.parametrize("state", ["waiting", "playing", "hand_over", "finished"])
@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(st.tuples(st.integers(0, 3), actions), min_size=30, max_size=60))
def test_any_sequence_of_requests(state, steps, caplog):
    async def run(folder):
        async with open_club(folder) as club:
            peers = await reach(club, state)
            tokens = [peer.token for peer in peers]
            for who, action in [*steps, (0, "restart")]:
                await act(club, peers, tokens, who, action)
                await club.synced()
                check_everyone_is_in_one_place_and_sees_what_they_may(club, peers)
                assert not any(record.exc_info for record in caplog.records)

    caplog.clear()
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("loba_server.tables.setup.secrets.token_hex", lambda size: "ab" * size),
    ):
        trio.run(run, Path(folder), clock=MockClock(autojump_threshold=0))
