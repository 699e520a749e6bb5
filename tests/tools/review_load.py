"""Times a review on the real server, and two people's moves and hints while twenty are made.

python -m tests.tools.review_load
"""

import argparse
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from loba_common.view import View
from loba_protocol.club import GameReview, GetReview, GetStandings, Standings
from loba_protocol.lobby import Create, Leave
from loba_protocol.tables import AddBot, Start
from loba_server.bots import choose
from tests.support.real_server import RealServer
from tests.tools.eleventh_table import RULES, Person, milliseconds, time_moves

REVIEWS = 20


def play_a_game(person):
    """Eight hands against two bots."""
    create = Create(preset="basic", rules={"max_hands": 8})
    person.send(create, AddBot("normal"), AddBot("normal"), Start())
    ready_after = 0
    while (view := person.receive(View)).winner is None:
        if view.my_turn or (view.seat in view.waiting and view.hand_no > ready_after):
            ready_after = view.hand_no if view.result else ready_after
            person.send(choose("easy", RULES, view, ()))
    person.send(Leave())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=8, help="for each row; at most 12")
    args = parser.parse_args()

    with ExitStack() as stack:
        data = Path(stack.enter_context(TemporaryDirectory()))
        server = stack.enter_context(RealServer(data, "--bot-delay", "0"))

        def person(name):
            return stack.enter_context(closing(Person(server.port, name)))

        def row(name):
            moves, hints = time_moves([person(f"{name} {n}") for n in (1, 2)], args.seconds)
            print(f"{name:10}{milliseconds(moves)}{milliseconds(hints)}", flush=True)

        player = person("Ana")
        for _ in range(REVIEWS + 1):
            play_a_game(player)
        started = time.perf_counter()
        player.send(GetReview(REVIEWS + 1))
        player.receive(GameReview)
        print(f"one review: {time.perf_counter() - started:.1f} s")

        figures = f"{'p50 ms':>8}{'p99':>8}{'most':>8}"
        print(f"{'':10}{'moves':>7}{figures}{'hints':>7}{figures}")
        row("before")
        askers = [person(f"asker {n}") for n in range(REVIEWS)]
        for game, asker in enumerate(askers, 1):
            asker.send(GetReview(game))
        row("during")
        # The last to ask must still be waiting, or the row would not be of a loaded server.
        askers[-1].send(GetStandings())
        if isinstance(askers[-1].receive(GameReview | Standings), GameReview):
            raise SystemExit("The reviews ended before the row did: try fewer --seconds.")


if __name__ == "__main__":
    main()
