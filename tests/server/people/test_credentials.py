"""The gateway's key and the organizer's code."""

import os

import pytest
import trio

from loba_server import limits
from loba_server.config import CODE_FILE
from loba_server.people.organizer_code import stored_code


async def test_a_guest_of_the_gateway_is_known_and_slowed_by_their_own_address(club, clock):
    await club.restart(password="mate", gateway_key="key")
    eva, ana = ({"gateway": "key", "address": f"192.0.2.{n}"} for n in (1, 2))
    began = trio.current_time()
    assert await club.turned_away("Eva", password="te", **eva) == "password_wrong"
    await club.enter("Ana", password="mate", **ana)
    assert (club.user("ana").address, trio.current_time()) == ("192.0.2.2", began)
    await club.enter("Eva", password="mate", **eva)
    assert trio.current_time() == began + limits.GUESS_SECONDS


async def test_nobody_else_can_name_an_address(club, clock):
    await club.restart(gateway_key="key")
    for key in ("", "Key"):
        assert await club.turned_away("Ana", gateway=key, address="192.0.2.1") == "bad_gateway"
    for address in (None, "", "wolf"):
        assert await club.turned_away("Ana", gateway="key", address=address) == "bad_field"
    await club.enter("Ana", "192.0.2.7", address="127.0.0.1")
    assert club.user("ana").address == "192.0.2.7"


@pytest.mark.parametrize("web", [True, False])
async def test_web_is_a_feature_only_where_it_is_served(club, clock, web):
    await club.restart(web=web)
    assert ("web" in (await club.enter("Ana")).last("welcome")["features"]) == web


async def test_only_the_code_makes_an_organizer_and_guesses_are_slowed(club, clock):
    await club.restart(organizer_code="abcd-2345")
    began = trio.current_time()
    for guess in ("", "abcd-2346"):
        assert await club.turned_away("Ana", organizer=guess) == "bad_organizer"
    ana = await club.enter("Ana", organizer=" ABCD 2345")
    assert trio.current_time() == began + 2 * limits.GUESS_SECONDS
    assert ana.last("welcome")["organizer"]
    assert not (await club.come_back(ana)).last("welcome")["organizer"]


async def test_with_no_code_nobody_is_the_organizer(club, clock):
    for guess in ("", "-"):
        assert await club.turned_away("Ana", organizer=guess) == "bad_organizer"


def test_the_code_is_kept_privately_and_a_damaged_one_is_replaced(tmp_path):
    code, path = stored_code(tmp_path), tmp_path / CODE_FILE
    assert stored_code(tmp_path) == code
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600
    for damage in (b"", b"--------", b"\xff" * 20):
        path.write_bytes(damage)
        assert code != stored_code(tmp_path) == stored_code(tmp_path) != damage.decode("latin-1")


def test_a_code_that_cannot_be_kept_serves_for_one_run(tmp_path, caplog):
    assert stored_code(tmp_path / "gone") and "lasts for one run" in caplog.text
