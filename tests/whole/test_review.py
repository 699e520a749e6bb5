"""A review from end to end: the real server and its worker, and the plain client."""

from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer


def test_a_game_is_reviewed_and_a_mistake_is_opened_and_answered(tmp_path):
    with (
        RealServer(tmp_path / "data") as server,
        PipedClient(tmp_path, server.address, "--name=Ana") as ana,
    ):
        ana.type("new basic max_hands=3", "bot easy", "start")
        ana.play_to_the_end()
        # She has followed the coach, but the next player is sure to have erred.
        ana.type("review")
        ana.until("Reviewing hand 1 of")
        ana.type(ana.until(r"(\d). next player")[1], "1", "hint", "review", "help")
        for line in (
            r"Cuis.bot, at each deal: 50%",
            r"Accuracy \d+%",
            r"1\. Hand \d",
            "Play something better",
            "Best: ",
            "Costliest decisions: Cuis",
        ):
            ana.until(line)
    assert "Traceback" not in ana.output + server.output
