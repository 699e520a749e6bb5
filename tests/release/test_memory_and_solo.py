"""The first release meets a table without memory aids, and today's settings."""

import json

from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer


def test_it_plays_at_a_table_without_memory_aids_and_keeps_the_solo_choices(release, tmp_path):
    settings = tmp_path / "old/config/loba/settings.json"
    settings.parent.mkdir(parents=True)
    chosen = {"version": 1, "solo_preset": "argentina", "solo_bots": 3, "solo_level": "easy"}
    settings.write_text(json.dumps(chosen))
    with (
        RealServer(tmp_path / "data") as server,
        PipedClient(tmp_path / "new", server.address, "--name=Ana") as host,
        PipedClient(tmp_path / "old", server.address, "--name=Beto", root=release) as guest,
    ):
        host.type("new basic memory_aids=off", "rules")
        host.until("You count the cards yourself")
        guest.type("join 1")
        host.until("Beto sat down")
        host.type("start")
        guest.until("Hand 1: .* dealt")
    assert "settings" not in guest.output
    assert chosen.items() < json.loads(settings.read_text()).items()
