"""Somebody who has lost their token asks for their seat."""

import logging
import os

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from loba_server import limits
from loba_server.console import confirm_claims
from tests.support.club import Peer, open_club

PHONE = "192.0.2.5"
CLAIM = {"name": "Ana", "table": 1, "address": PHONE}


async def with_the_host_away(club):
    ana, beto = await club.game("Ana", "Beto")
    ana.drop()
    return ana, await club.enter("Beto", token=beto.token)


async def claim(club, nonce="n", ip=PHONE):
    return await club.turned_away("ana", ip, claim=nonce)


def lists(peer):
    return [frame["claims"] for frame in peer.all("claims")]


async def test_an_accepted_claim_gets_the_seat_and_the_old_token_loses_it(club, clock):
    ana, beto = await with_the_host_away(club)
    assert (await Peer(club).ask("hello", protocol=1, name="Ana"))["data"]["claim"] == 1
    for _ in range(3):
        assert await claim(club) == "claim_waiting"
        await trio.sleep(limits.CLAIM_LAPSE_SECONDS - 1)
    await beto.do("answer_claim", name="Ana", accept=True)
    assert await claim(club, "somebody else's") == "claim_busy"
    phone = await club.enter("ana", PHONE, claim="n")
    assert (phone.last("welcome")["name"], phone.state, phone.table["host"]) == (
        "Ana",
        ana.state,
        0,
    )
    assert (lists(beto), beto.last("seat_given")["player"]) == ([[CLAIM], []], "Ana")
    phone.drop()
    assert await club.turned_away("Ana", token=ana.token) == "name_seated"
    assert await claim(club) == "claim_waiting", "an acceptance serves once"


async def test_only_the_tables_players_and_the_organizer_hear_and_answer(club, clock):
    await club.restart(organizer_code="code")
    _, beto = await with_the_host_away(club)
    watcher, other = await club.enter("Caro"), await club.enter("Dani")
    await watcher.do("watch", table=1)
    await other.do("create")
    await claim(club)
    for peer in (watcher, other):
        assert await peer.refusal("answer_claim", name="Ana", accept=True) == "no_claim"
        assert lists(peer) == []
    assert lists(await club.enter("Beto", token=beto.token)) == [[CLAIM]]
    organizer = await club.enter("Eva", organizer="code")
    await organizer.do("answer_claim", name="Ana", accept=True)
    assert (lists(organizer), await claim(club)) == ([[CLAIM], []], None)


async def test_a_denial_holds_against_that_address_alone(club, clock):
    _, beto = await with_the_host_away(club)
    await claim(club)
    await beto.do("answer_claim", name="Ana", accept=False)
    assert await claim(club) == await claim(club, "another") == "claim_denied"
    assert await claim(club, ip="192.0.2.6") == "claim_waiting"


@pytest.mark.parametrize("cause", ["silence", "the owner's return", "a removal", "the closing"])
async def test_a_claim_is_ended_by(club, clock, cause):
    ana, beto = await with_the_host_away(club)
    await claim(club)
    match cause:
        case "silence":
            await trio.sleep(limits.CLAIM_LAPSE_SECONDS + 0.1)
        case "the owner's return":
            await club.come_back(ana)
            assert await claim(club) == "name_in_use"
        case "a removal":
            club.server.tables.unseat(club.tables[1], 0, "removed")
        case "the closing":
            club.server.tables.clear_away(club.tables[1])
    await club.synced()
    assert lists(beto) == [[CLAIM], []]
    assert await beto.refusal("answer_claim", name="Ana", accept=True) == "no_claim"


async def test_a_table_cannot_be_pestered(club, clock):
    _, beto = await with_the_host_away(club)
    for nonce in range(100):
        await claim(club, str(nonce))
        await trio.sleep(1)
    assert lists(beto).count([CLAIM]) == limits.CLAIM_BURST


async def test_the_owner_confirms_at_the_terminal_by_the_claims_number(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    terminal, keyboard = os.pipe()
    async with open_club(tmp_path) as club, trio.open_nursery() as nursery:
        nursery.start_soon(confirm_claims, club.server.claims, terminal)
        await with_the_host_away(club)
        await wait_all_tasks_blocked()
        await claim(club)
        assert "If that is Ana, type 10 and Enter" in caplog.text
        os.write(keyboard, b"11\n10\n")
        os.close(keyboard)
    os.close(terminal)
    assert caplog.text.count("No claim with that number") == 1
    assert "The server's owner accepts the claim to Ana's seat" in caplog.text
