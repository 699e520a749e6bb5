"""A player moves to another device with a code."""

import pytest
import trio

from loba_server import limits
from tests.support.club import Peer


async def code_of(peer):
    return (await peer.fetch("get_move_code"))["code"]


async def test_a_code_brings_the_player_once_and_signs_the_old_device_out(club, clock):
    _, beto = await club.game("Ana", "Beto")
    code, phone = await code_of(beto), Peer(club)
    assert len(code) == 6 and code.isdecimal()
    await phone.do("hello", protocol=1, code=f"{code[:3]}–{code[3:]}")
    assert (phone.name, phone.state, beto.heard[-1]["reason"]) == ("Beto", beto.state, "signed_out")
    assert await club.turned_away("Beto", token=beto.token) == "token_withdrawn"
    error = await Peer(club).ask("hello", protocol=1, code=code)
    assert (error["code"], error["reason"]) == ("bad_token", "bad_code")


@pytest.mark.parametrize(
    "cause", ["time", "a newer one", "guesses", "too many codes", "signing out"]
)
async def test_a_code_is_ended_by(club, clock, monkeypatch, cause):
    numbers = iter(range(10))
    monkeypatch.setattr("secrets.randbelow", lambda _: next(numbers))
    code = await code_of(ana := await club.enter("Ana"))
    match cause:
        case "time":
            await trio.sleep(limits.MOVE_CODE_SECONDS)
        case "a newer one":
            await code_of(ana)
        case "signing out":
            await ana.ask("sign_out")
        case "guesses":
            for number in range(limits.MOVE_CODE_GUESSES):
                assert await club.turned_away("", f"192.0.2.{number}", code="999999") == "bad_code"
        case "too many codes":
            monkeypatch.setattr(limits, "MOVE_CODES", 1)
            await code_of(await club.enter("Beto"))
    assert await club.turned_away("", code=code) == "bad_code"


async def test_a_typo_or_a_missing_password_does_not_use_the_code_up(club, clock):
    await club.restart(password="mate")
    code = await code_of(await club.enter("Ana", password="mate"))
    began = trio.current_time()
    assert await club.turned_away("", code=code) == "password_needed"
    assert await club.turned_away("", code=code[1:], password="mate") == "bad_code"
    assert (await club.enter("", code=code, password="mate")).last("welcome")["name"] == "Ana"
    assert trio.current_time() == began + limits.GUESS_SECONDS
