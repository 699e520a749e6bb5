"""Names, tokens and the password."""

import pytest
import trio

from loba_protocol.tokens import carried_over, token_hash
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
    refused = await Peer(club).ask("hello", protocol=1, name=name, exact=True)
    assert (refused["reason"], refused["data"]) == (
        "name_known",
        {"name": "Beto", "free": f"{name} 2"},
    )
    newcomer = await club.enter(name)
    assert (newcomer.name, newcomer.last("welcome")["asked_for"]) == (f"{name} 2", "Beto")
    assert await newcomer.refusal("join", table=1) == "already_started"
    assert newcomer.state is None


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("Ana", ["Ana 2", "Ana 3"]),
        ("Maria de la Cruz", ["Maria de la Cr 2", "Maria de la Cr 3"]),
        ("龙" * 8, ["龙" * 7 + " 2", "龙" * 7 + " 3"]),
        ("Bot", ["Bo 2", "Bo 3"]),
    ],
)
async def test_each_namesake_gets_a_name_that_fits(club, clock, name, given):
    (await club.table(name))[0].drop()
    assert [(await club.enter(name)).name for _ in given] == given


async def test_somebody_who_has_gone_with_nothing_does_not_hold_their_name(club, clock):
    (first := await club.enter("Ana")).drop()
    assert (await club.enter("ana", exact=True)).name == "ana"
    assert await club.turned_away("Ana", token=first.token) == "bad_token"


async def test_a_token_from_before_tls_opens_only_in_the_form_made_for_this_key(club, clock):
    ana, _ = await club.game("Ana", "Beto")
    club.db.execute("UPDATE devices SET added = 0")
    await club.restart(key="ours")
    ours, others = (carried_over(token_hash(ana.token), key) for key in ("ours", "another's"))
    assert await club.turned_away("Ana", exact=True, old_tokens=[others]) == "name_known"
    assert await club.turned_away("Beto", exact=True, old_tokens=[ours]) == "name_known"
    for _ in range(2):  # the first welcome may be lost
        back = await club.enter("Ana", old_tokens=[others, ours])
        assert (back.token, back.state, back.all("notice")) == (ours, ana.state, [])
    await back.ask("sign_out")
    assert await club.turned_away("Ana", exact=True, old_tokens=[ours]) == "name_known"


async def test_tokens_are_stored_hashed_and_a_hash_opens_nothing(club, clock):
    ana, beto = await club.game("Ana", "Beto")
    stored = b"".join(path.read_bytes() for path in club.data.glob("loba.*"))
    assert token_hash(ana.token).encode() in stored
    assert ana.token.encode() not in stored
    assert ana.token not in repr(beto.heard) and token_hash(ana.token) not in repr(beto.heard)
    for guess in (token_hash(ana.token), "", ana.token[:-1]):
        assert await club.turned_away("Ana", token=guess) == "bad_token"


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
