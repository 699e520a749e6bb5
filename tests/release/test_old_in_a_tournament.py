"""The first release's client in a tournament, beside today's plain client."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from loba_server.lobby.organizer_code import stored_code
from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer


def test_it_signs_up_is_seated_and_is_stopped_by_the_clock_with_no_alarm(release, tmp_path):
    with RealServer(tmp_path / "data") as server, ExitStack() as stack:

        def client(name, *flags, **root):
            flags = server.address, f"--name={name}", *flags
            return stack.enter_context(PipedClient(tmp_path / name, *flags, **root))

        def choose(text):
            ana.type(ana.until(rf"(\d+)\. {text}")[1])

        def control(text):
            ana.type("tournament")
            choose("run the tournament")
            choose(text)

        ana = client("Ana", f"--organizer={stored_code(server.data)}")
        old, *others = client("Beto", root=release), client("Caro"), client("Dani"), client("Eva")
        everyone = old, *others
        ana.type("new_tournament rounds=2 hands=2 stake=3 number_cards=face hints=on")
        old.until("There is a tournament")
        old.type("say /signup")
        for each in others:
            each.until("Type 'sign_up'")
            each.type("sign_up")
        for each in everyone:
            each.until("You are signed up")

        ana.type("next_round")
        choose("Start with")
        for number, end in (1, "Round 1.* is over"), (2, "champion"):
            old.until(f"Round {number} of 2: you play")
            control("Deal now")
            control("Call time")
            choose("Call time")
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(PipedClient.play_until, everyone, [end] * 4))
            ana.type("next_round")
        old.type("say /standings", "replay 1")
        old.until("Standings: 1")
        old.until("too old")
    assert ("Hand 2" in old.output, old.output.count("this hand is the last")) == (False, 2)
    for output in (server.output, *(each.output for each in (ana, *everyone))):
        assert not re.search("WARNING|Traceback|[Rr]econnect|does not know", output), output
