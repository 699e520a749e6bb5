"""The one way to get a game back from its seed and its moves."""

from collections.abc import Iterable, Iterator

from loba_common.game import apply, new_game
from loba_common.moves import AnyMove
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_common.state import Game


def replay(
    rules: Rules, seats: int, seed: bytes, moves: Iterable[tuple[int, AnyMove]]
) -> Iterator[Game]:
    """The game at its deal and after each move. Refuses moves that make no legal game."""
    yield from replay_from(new_game(rules, seats, seed), moves)


def replay_from(game: Game, moves: Iterable[tuple[int, AnyMove]]) -> Iterator[Game]:
    yield game
    for seat, move in moves:
        if seat not in range(len(game.scores)):
            raise Refusal("damaged_game")
        yield (game := apply(game, seat, move))
