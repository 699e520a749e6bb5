"""What only the host may do, and keeping the machine awake."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import trio
import wakepy

from loba_server import limits
from loba_server.hosting.awake import Awake
from loba_server.hosting.club_file import read_club
from tests.support.night import CODE

FOR_THE_HOST = ("get_hosting", "set_club", "make_backup", "stop_server")


@pytest.mark.parametrize(("address", "code"), [("192.0.2.5", CODE), ("127.0.0.1", None)])
async def test_it_takes_both_the_code_and_the_machine(club, clock, address, code):
    await club.restart(organizer_code=CODE)
    peer = await club.enter("Ana", address, organizer=code)
    assert {await peer.refusal(request) for request in FOR_THE_HOST} == {"not_at_the_server"}
    assert await peer.refusal("restore_backup", path="a", sure=True) == "not_at_the_server"


async def test_a_new_password_holds_at_once_but_not_for_the_host(club, clock):
    await club.restart(organizer_code=CODE)
    host = await club.enter("", screen=True, organizer=CODE)
    await host.do("set_club", name=" Los Teros ", password="mate amargo")
    assert await club.turned_away("Ana") == "password_needed"
    assert await club.turned_away("Ana", "192.0.2.5", organizer=CODE) == "password_needed"
    assert (await club.enter("Ana", password="mate amargo")).last("welcome")[
        "server"
    ] == "Los Teros"
    assert await club.turned_away("Olga", organizer=CODE) is None
    assert read_club(club.data).password == "mate amargo"
    assert await host.refusal("set_club", password="a\tb") == "club_text"


async def test_with_a_public_address_the_loopback_is_nothing_special(club, clock):
    await club.restart(organizer_code=CODE, public_url="https://loba.test", password="mate")
    await club.enter("Ana", password="mate")
    assert not club.user("Ana").local
    host = await club.enter("", screen=True, organizer=CODE)
    assert await host.refusal("set_club", password=" ") == "public_needs_password"


@pytest.mark.parametrize("possible", [True, False])
async def test_the_machine_stays_awake_through_a_break(
    clock, nursery, monkeypatch, caplog, possible
):
    began, ended = threading.Event(), threading.Event()

    @contextmanager
    def running(on_fail):
        began.set()
        yield SimpleNamespace(active=possible)
        ended.set()

    monkeypatch.setattr(wakepy.keep, "running", running)
    online = SimpleNamespace(people={1: SimpleNamespace(local=False)})
    nursery.start_soon((awake := Awake(online)).run)
    awake.note_a_guest()
    await trio.sleep(3600)
    assert began.wait(60)
    online.people.clear()
    await trio.sleep(limits.AWAKE_SECONDS - 120)
    assert not (possible and ended.is_set())
    await trio.sleep(240)
    assert possible is False or ended.wait(60)
    for thread in threading.enumerate():
        if "_hold_until" in thread.name:
            thread.join(60)
    assert (awake.failed, caplog.text.count("cannot keep")) == (not possible, not possible)
