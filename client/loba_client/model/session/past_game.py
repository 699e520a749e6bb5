"""Fetch a finished game, and play it through again."""

from collections.abc import Callable

from msgspec.structs import replace

from loba_client.model.session.outbox import OnError, RequestQueue
from loba_common.moves import AnyMove
from loba_common.replay import replay
from loba_common.shuffle import seed_from
from loba_common.state import Game
from loba_protocol.club import GetGame, PastGame


def replayed(past: PastGame) -> list[Game]:
    """The game at its deal and after each move. Refuses one that is no legal game."""
    seed = seed_from(past.secret, past.entropy)
    return list(replay(past.rules, len(past.entropy), seed, past.moves))


def fetch_game(
    outbox: RequestQueue,
    game: int,
    on_game: Callable[[PastGame], None],
    on_error: OnError | None = None,
    moves: tuple[tuple[int, AnyMove], ...] = (),
) -> None:
    def got(page: PastGame) -> None:
        if page.more and page.moves:
            fetch_game(outbox, game, on_game, on_error, moves + page.moves)
        else:
            on_game(replace(page, moves=moves + page.moves))

    outbox.ask(GetGame(game, len(moves)), PastGame, got, on_error)
