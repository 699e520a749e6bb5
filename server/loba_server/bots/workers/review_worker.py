"""The process that reviews one game: the game in, lines of progress and then the review out."""

import sys
from typing import NamedTuple

from msgspec import json

from loba_common.moves import AnyMove
from loba_common.replay import replay
from loba_common.rules import Rules
from loba_server.child_answers import give_answer


class PlayedGame(NamedTuple):
    rules: Rules
    seats: int
    seed: bytes
    moves: tuple[tuple[int, AnyMove], ...]
    stood_in: frozenset[int] = frozenset()  # each `seq` at which a stand-in moved


def main() -> None:
    from loba_server.bots.coach.review import review  # the server need not hold it

    played = json.decode(sys.stdin.buffer.readline(), type=PlayedGame)
    games = list(replay(played.rules, played.seats, played.seed, played.moves))
    moves = (move for _, move in played.moves)
    hands = games[-1].hand_no
    give_answer(review(games, moves, lambda at: give_answer((at, hands)), played.stood_in))


if __name__ == "__main__":
    main()
