"""The first release's client and today's play together, on either's server."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.piped_client import PipedClient
from tests.support.real_server import ROOT, RealServer


@pytest.mark.parametrize("preset", ["basic", "argentina"])
@pytest.mark.parametrize("age_of_server", ["new", "old"])
def test_a_whole_game(release, tmp_path, age_of_server, preset):
    ours, other = (ROOT, release) if age_of_server == "new" else (release, ROOT)
    with (
        RealServer(tmp_path / "data", root=ours) as server,
        PipedClient(tmp_path / "a", server.address, "--name=Ana", root=other) as host,
        PipedClient(tmp_path / "b", server.address, "--name=Beto", root=ours) as guest,
    ):
        host.type(f"new {preset} max_hands=2 stake=3 limit=1000", "bot easy")
        host.until("You are at table 1")
        guest.type("join 1", "say hola")
        host.until("Beto: hola")
        host.type("start")
        with ThreadPoolExecutor() as both:
            list(both.map(PipedClient.play_to_the_end, (host, guest)))
        host.type("standings", "games", "replay 1", "next 2", "rematch", "leave")
        for line in (
            "1 game, 0 won.* chips -3",
            "#1 .* beat",
            "Step 3",
            "(.bot|Bot 1) holds",
            "lobby",
        ):
            host.until(line)
    for output in (host.output, guest.output, server.output):
        assert not re.search("WARNING|Traceback|[Rr]econnect|does not know", output), output
