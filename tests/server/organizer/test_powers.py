"""The organizer's powers, and their limits."""

import logging
import time
from typing import get_args

import msgspec
import pytest
import trio

from loba_protocol.organizer import OrganizerRequest
from loba_server import limits
from tests.support.club import play
from tests.support.night import (
    CODE,
    agree_to,
    back,
    debts,
    finish_hand,
    game,
    guest,
    notices,
    organizer,
    watcher,
)
from tests.support.samples import REQUESTS

CAFE = "192.0.2.7"


async def test_nobody_else_has_any_of_them(club, clock):
    await organizer(club)
    ana = await guest(club, "Ana")
    asked = [msgspec.to_builtins(each) for each in REQUESTS if isinstance(each, OrganizerRequest)]
    assert [await ana.refusal(**each) for each in asked] == ["not_organizer"] * len(
        get_args(OrganizerRequest)
    )


async def test_the_overview_shows_who_is_awaited_and_follows_on(club, clock):
    olga = await organizer(club)
    ana, _ = await game(club, "Ana", "Beto")
    await olga.do("oversee", follow=True)
    await trio.sleep(91)
    awaited = [ana.names[ana.state["turn"]]]
    assert olga.last("overview")["tables"] == [
        {
            "table": 1,
            "status": "playing",
            "players": ["Ana", "Beto"],
            "totals": [0, 0],
            "hand_no": 1,
            "stake": 10,
            "awaited": awaited,
            "seconds": 90,
        }
    ]
    await olga.do("oversee")
    heard = len(olga.heard)
    await trio.sleep(60)
    assert len(olga.heard) == heard


async def test_an_announcement_reaches_everyone_and_each_act_is_logged(club, clock, caplog):
    caplog.set_level(logging.INFO)
    olga = await organizer(club)
    (ana,), beto = await game(club, "Ana", bots=1), await club.enter("Beto")
    await olga.do("announce", text="Pizza\x1b[2J at ten")
    assert ana.last("notice")["data"] == {"text": "Pizza[2J at ten"}
    assert beto.all("notice") == ana.all("notice")
    await olga.do("penalize", name="Ana", penalty="mute")
    assert "Organizer Olga: mute Ana" in caplog.text
    acts = (await (await organizer(club)).fetch("oversee"))["acts"]
    assert [(act["by"], act["act"]) for act in acts] == [("Olga", "mute"), ("Olga", "announce")]


@pytest.mark.parametrize("settle", [True, False])
async def test_closing_a_table_settles_it_and_clearing_does_not(club, clock, settle):
    olga = await organizer(club)
    peers = await club.game("Ana", "Beto", rules={"stake": 5, "number_cards": "face", "limit": 999})
    await play(peers, lambda state: state["hand_no"] == 2)
    await olga.do("close_table", table=1, settle=settle)
    await club.synced()
    assert len(await debts(olga)) == settle and not club.tables
    assert peers[0].last("left")["why"] == "closed"
    assert set(notices(peers[0])) == {"table_closed", "result_chips" if settle else "stakes_back"}


async def test_a_mute_outlasts_a_new_token_and_a_restart_until_it_is_undone(club, clock):
    olga = await organizer(club)
    await guest(club, "Troll")
    await olga.do("penalize", name="Troll", penalty="mute")
    olga, troll = await organizer(club), await guest(club, "TROLL")
    assert await troll.refusal("chat", text="boo") == "muted"
    await olga.do("pardon", name="Troll", penalty="mute")
    await troll.do("chat", text="sorry")
    assert await olga.refusal("pardon", name="Troll", penalty="mute") == "not_penalized"
    assert await olga.refusal("penalize", name="Olga", penalty="ban") == "is_organizer"


async def test_a_removal_can_be_undone(club, clock):
    olga = await organizer(club)
    ana, beto = await game(club, "Ana", "Beto")
    eva = await watcher(club, "Eva", ana)
    for peer, name in ((ana, "Ana"), (eva, "Eva")):
        await olga.do("penalize", name=name, penalty="remove")
        assert await peer.refusal("watch", table=1) == "removed_from_table"
    assert beto.table["host"] == 1
    await olga.do("pardon", name="Ana", penalty="remove")
    await ana.do("join", table=1)
    assert (ana.seat, notices(ana)) == (0, ["readmitted"])


async def test_a_ban_holds_against_a_new_name_for_the_night(club, clock, monkeypatch):
    olga = await organizer(club)
    (earlier := await guest(club, "Earlier", CAFE)).drop()
    troll = await guest(club, "Troll", CAFE)
    await olga.do("penalize", name="Troll", penalty="ban", address=True)
    assert troll.hung_up and troll.last("error")["reason"] == "banned"
    await club.restart()
    assert await club.turned_away("", "192.0.2.9", token=troll.token) == "banned"
    assert await club.turned_away("Angel", CAFE) == "address_banned"
    await back(club, earlier)
    olga = await guest(club, "Olga", CAFE, organizer=CODE)
    tomorrow = time.time() + limits.DOOR_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    await guest(club, "Angel", CAFE)
    assert await club.turned_away("Troll") == "banned"
    await olga.do("pardon", name="Troll", penalty="ban")
    await back(club, troll)


@pytest.mark.parametrize("address", [CAFE, "127.0.0.1"])
async def test_a_ban_shuts_out_nobody_who_shares_the_address(club, clock, address):
    olga = await organizer(club)
    for name in ("Troll", "Honest"):
        await guest(club, name, address)
    assert (
        await olga.refusal("penalize", name="Troll", penalty="ban", address=True)
        == "shared_address"
    )
    await olga.do("penalize", name="Troll", penalty="ban")
    for number in range(60):
        await guest(club, f"Guest {number}", address)


async def test_a_locked_door_lets_back_only_those_who_have_been_here(club, clock):
    olga = await organizer(club)
    ana, _ = await game(club, "Ana", "Beto")
    await olga.do("lock_door", locked=True)
    olga = await organizer(club)
    assert await club.turned_away("Eva") == "door_locked"
    assert (await back(club, ana)).seat == 0
    await olga.do("lock_door", locked=False)
    await guest(club, "Eva")


async def test_a_name_is_freed_from_a_link_or_a_seat(club, clock):
    olga = await organizer(club)
    ana, beto, _ = peers = await game(club, "Ana", "Beto", "Caro")
    await finish_hand(club, peers)
    beto.drop()
    for name in ("Ana", "Beto"):
        await olga.do("free_name", name=name)
        assert await olga.refusal("free_name", name=name) == "name_is_free"
        assert await club.turned_away(name, token=club.tokens[name]) == "token_withdrawn"
        assert (await club.enter(name)).table is None
    assert ana.hung_up and ana.last("error")["code"] == "replaced"


async def test_a_ban_reaches_a_seat_in_a_kept_game(club, clock):
    olga = await organizer(club)
    ana, troll = peers = await game(club, "Ana", "Troll")
    await finish_hand(club, peers)
    await agree_to("keep", ana, troll)
    await olga.do("penalize", name="Troll", penalty="ban")
    await ana.do("join", table=1)
    await club.synced()
    assert not ana.table["kept"]
    await ana.do("propose", ending="stop")
    assert ana.table["proposal"]["awaited"] == ["Troll"], "whose chips are still at stake"
