"""A night at a real server, with plain clients."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.piped_client import PipedClient
from tests.support.real_server import RealServer

NEW = "new argentina stake=10 limit=1000 max_hands=0 hints=on"


@pytest.fixture
def guest(tmp_path):
    """Starts a client. None may be shown an alarm, or lose its link."""
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "organizer.code").write_text("our-own-code")
    clients = []
    with RealServer(tmp_path / "data") as server, ExitStack() as stack:

        def guest(name, *flags):
            client = PipedClient(tmp_path / name, server.address, f"--name={name}", *flags)
            clients.append(stack.enter_context(client))
            client.until("lobby")
            return client

        yield guest
    for output in (server.output, *(client.output for client in clients)):
        assert not re.search("WARNING|Traceback|[Rr]econnect", output), output


def start(host, other):
    host.type(NEW)
    host.until("You are at table 1")
    other.until("Table 1.* stake 10")
    other.type("join 1", "say hola")  # by then its randomness is in
    host.until("hola")
    host.type("start")


def finish_the_hand(*players):
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda player: player.play_until("^Score, "), players))


def test_a_latecomer_a_stop_and_a_debt_paid(guest):
    olga, beto, eva = guest("Olga", "--organizer=our-own-code"), guest("Beto"), guest("Eva")
    start(olga, beto)
    beto.until("Everyone puts 10 chips in the pot")
    eva.until("Table 1.* playing")
    eva.type("watch 1")
    eva.until("Type 'sit'")
    eva.type("sit new")
    eva.until("You have asked Olga")
    olga.look_ahead("Eva asks to join the game")
    olga.type("allow")
    eva.until("You sit down when this hand ends")
    finish_the_hand(olga, beto)
    eva.until("you join the game")
    eva.until("Type 'ready'")

    eva.type("stop settle")
    for player in (olga, beto):
        player.until("Eva proposes to stop now")
        player.type("agree")
    for player, verdict in (
        (olga, "Deals verified"),
        (beto, "Deals verified"),
        (eva, "deals match"),
    ):
        player.until(verdict)
        assert player.output.count("Score, Beto") == 1
    olga.type("debts")
    payer, payee = olga.until(r"(\w+) owes (\w+) \d+ chips").groups()
    olga.type("1", "1", "1")
    {"Olga": olga, "Beto": beto, "Eva": eva}[payer].until(f"{payer} has paid {payee}")
    olga.type("rematch stake=25")
    eva.until("other rules. Everyone puts 25 chips")


def test_the_organizer_announces_the_end_and_closes_a_table(guest):
    olga, beto = guest("Olga", "--organizer=our-own-code"), guest("Beto")
    start(olga, beto)
    finish_the_hand(olga, beto)
    olga.type("announce Last orders")
    beto.until("Last orders")
    olga.type("organize", "5", "1", "1", "1")
    beto.until("The table was closed")
    beto.until("Your game at table 1 is over")


def test_a_game_is_kept_and_taken_up_and_a_heckler_is_muted_and_removed(guest):
    ana, beto, troll = guest("Ana"), guest("Beto"), guest("Troll")
    start(ana, beto)
    troll.until("Table 1.* playing")
    troll.type("watch 1", "say boo")
    beto.until("Troll: boo")
    beto.type("mute troll")
    beto.until("no longer see what Troll writes")
    troll.type("say rubbish")
    ana.until("Troll: rubbish")
    ana.type("manage")
    ana.type(ana.until(r"(\d)\W+Remove Troll")[1], "1")
    beto.until("Troll was removed")
    assert "rubbish" not in beto.output
    troll.type("watch 1")
    troll.until("You were removed from that table")

    ana.type("stop keep")
    beto.until("keep the game for another night")
    beto.type("agree")
    for player, awaited in (
        (beto, "It goes on when Ana can be here"),
        (ana, "goes on where it was"),
    ):
        player.until("kept for later")
        player.type("join 1")
        player.until(awaited)
    beto.until("goes on where it was")


def test_whoever_held_a_freed_name_is_asked_for_another(guest):
    olga, beto = guest("Olga", "--organizer=our-own-code"), guest("Beto")
    olga.type("organize")
    for item in ("People", "Beto", "Sign Beto out", "Sign Beto out"):
        olga.type(olga.until(rf"(\d+)\. {item}")[1])
    olga.until("Signed Beto out")
    beto.until("Your name")
    beto.type("Roberto")
    beto.until("Here: Olga, Roberto")
