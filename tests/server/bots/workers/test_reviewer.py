import sys

import psutil
import pytest

from loba_common import with_options
from loba_server.bots.coach.review import review
from loba_server.bots.workers.review_worker import PlayedGame
from loba_server.bots.workers.reviewer import reviewed
from tests.support.bot_positions import ARGENTINA, played_game

GAMES, MOVES = played_game(with_options(ARGENTINA, {"max_hands": 2}), ("easy", "normal"), "seed")
JOURNAL = tuple((game.awaited[0], move) for game, move in zip(GAMES, MOVES, strict=False))
PLAYED = PlayedGame(GAMES[0].rules, 2, b"seed", JOURNAL)


async def test_the_worker_tells_of_each_hand_gives_the_review_and_is_gone():
    before, progress = psutil.Process().children(), []
    assert await reviewed(PLAYED, lambda *hand: progress.append(hand)) == review(GAMES, MOVES)
    assert progress == [(1, 2), (2, 2)]
    assert psutil.Process().children() == before


async def test_a_worker_that_fails_says_why(caplog):
    with pytest.raises(ChildProcessError):
        await reviewed(PLAYED, print, (sys.executable, "-c", "import nothing"))
    assert "No module named 'nothing'" in caplog.text
