"""Names, tokens and the password."""

import pytest
import trio

from loba_protocol.tokens import token_hash, token_proof
from loba_server import limits
from tests.support.club import Peer


async def test_a_token_brings_back_the_seat_and_the_hand(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    beto.drop()
    assert not ana.table["players"][1]["connected"]
    back = await club.enter("Any other name", token=beto.token)
    assert (back.last("welcome")["name"], back.last("welcome")["table"]) == ("Beto", 1)
    assert (back.seat, back.state) == (1, beto.state)
    assert ana.table["players"][1]["connected"]


async def test_a_second_window_replaces_the_first_and_nobody_sees_a_gap(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    ana.heard.clear()
    back = await club.come_back(beto)
    assert (beto.hung_up, beto.heard[-1]["reason"]) == (True, "replaced")
    beto.drop()
    await back.do("chat", text="still here")
    assert ana.all("table") == []


async def test_a_watcher_in_a_second_window_is_not_left_behind_at_the_table(club, clock):
    (ana,) = await club.table("Ana")
    await club.come_back(await club.watcher("Caro", ana))
    assert ana.table["watchers"] == []


@pytest.mark.parametrize("name", ["Beto", "beto", "Вето", "Béto", "Be to"])
async def test_a_newcomer_with_an_absent_players_name_gets_neither_seat_nor_hand(club, clock, name):
    _, beto = await club.game("Ana", "Beto")
    assert await club.turned_away(name) == "name_in_use"
    beto.drop()
    newcomer = Peer(club)
    assert await newcomer.refusal("hello", protocol=1, name=name) == "name_seated"
    assert await newcomer.refusal("join", table=1) == "hello_first"
    assert {frame["type"] for frame in newcomer.heard} == {"error"}


async def test_an_earlier_token_of_the_same_name_does_not_open_the_seat(club, clock):
    first = await club.enter("Beto")
    first.drop()
    _, second = await club.game("Ana", "Beto")
    assert await club.turned_away("Beto", token=first.token) == "name_in_use"
    second.drop()
    assert await club.turned_away("Beto", token=first.token) == "name_seated"


async def test_tokens_are_stored_hashed_and_a_hash_opens_nothing(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    stored = b"".join(path.read_bytes() for path in club.data.glob("loba.*"))
    assert token_hash(ana.token).encode() in stored
    assert ana.token.encode() not in stored
    assert ana.token not in repr(beto.heard) and token_hash(ana.token) not in repr(beto.heard)
    for guess in (token_hash(ana.token), "", ana.token[:-1]):
        assert await club.turned_away("Ana", token=guess) == "bad_token"


async def test_a_refused_name_comes_with_proof_that_only_its_owner_can_match(club, clock):
    ana = await club.enter("Ana")
    error = await Peer(club).ask("hello", protocol=1, name="Ana")
    assert error["data"]["proof"] == token_proof(token_hash(ana.token), *Peer.local_address)


@pytest.mark.parametrize(
    ("name", "reason"), [("Bot 1", "name_reserved"), ("A\x1b[2J", "name_characters")]
)
async def test_a_bad_name_is_refused_and_not_stored(club, clock, name, reason):
    assert (await club.turned_away(name), club.rows("people")) == (reason, 0)


async def test_the_password_is_asked_of_everyone_before_anything_is_told(club, clock):
    ana = await club.enter("Ana")
    await club.restart(password="mate amargo")
    assert await club.turned_away("Ana", token=ana.token) == "password_needed"
    await club.enter("Ana", token=ana.token, password="mate amargo")
    for guess in ("mate", "mate amargo ", "Mate amargo", "ñ"):
        assert await club.turned_away("Ana", password=guess) == "password_wrong"


async def test_guesses_are_slowed_however_many_connections_make_them(club, clock):
    await club.restart(password="mate")
    began = trio.current_time()

    async def guess():
        assert await club.turned_away("Eva", "192.0.2.1", password="te") == "password_wrong"

    async with trio.open_nursery() as nursery:
        for _ in range(6):
            nursery.start_soon(guess)
    assert trio.current_time() - began == 5 * limits.GUESS_SECONDS

    await club.enter("Ana", password="mate")
    assert trio.current_time() - began == 5 * limits.GUESS_SECONDS, "another address never waits"
    assert await club.turned_away("Eva", "192.0.2.1", password="mate") is None
    assert trio.current_time() - began == 6 * limits.GUESS_SECONDS, "speed betrays no right guess"
