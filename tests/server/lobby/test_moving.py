"""A server tells of its new addresses, and shows that it knows a token."""

import hashlib
import hmac

import pytest

from tests.support.club import Peer


async def test_everyone_hears_the_new_addresses_and_so_do_later_arrivals(club, clock):
    here = [*await club.game("Ana", "Beto"), await club.enter("", screen=True)]
    club.server.entrance.set_addresses(("10.1.0.9:7777",))
    await club.synced()
    told = [peer.last("addresses") for peer in here] + [(await club.enter("Caro")).last("welcome")]
    assert [each["addresses"] for each in told] == [["10.1.0.9:7777"]] * 4


@pytest.mark.parametrize("restarted", [False, True])
async def test_the_proof_is_as_the_protocol_page_says(club, clock, restarted):
    hashed = hashlib.sha256((await club.enter("Ana")).token.encode()).hexdigest()
    if restarted:
        await club.restart(password="mate")
    peer = Peer(club)
    proof = await peer.fetch("prove", hint=hashed[:16], nonce="n")
    assert proof["proof"] == hmac.new(hashed.encode(), b"n/127.0.0.1/7777", "sha256").hexdigest()
    assert await peer.refusal("prove", hint="0" * 16, nonce="n") == "bad_token"
    assert await peer.refusal("prove", hint=hashed[:1], nonce="n") == "bad_field"
