"""A seat follows its owner between terminals."""

from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer


def test_a_code_moves_a_seat_and_a_lost_token_is_made_good_by_the_table(tmp_path):
    with (
        RealServer(tmp_path / "server") as server,
        PipedClient(tmp_path / "beto", server.address, "--name=Beto") as beto,
    ):
        beto.type("new")
        beto.until("You are at table 1")
        with PipedClient(tmp_path / "old", server.address, "--name=Ana") as old:
            old.type("join 1", "move")
            code = old.until(r"Your code: (\d{6})")[1]
            with PipedClient(tmp_path / "new", server.address) as new:
                new.type("000 000" if code != "000000" else "111111", code)
                new.until(r"You are at table 1 \(basic\): Beto, Ana")
                old.until("another window")
        beto.until("Ana is away")
        with PipedClient(tmp_path / "lost", server.address, "--name=Ana") as lost:
            lost.until("ask for my seat")
            lost.type("1")
            beto.until("says they are Ana")
            beto.type("allow")
            lost.until(r"You are at table 1 \(basic\): Beto, Ana")
