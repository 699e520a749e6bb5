"""The bots. Each gets its seat's view and the public events of the hand, and nothing else."""

from loba_common.advice import Level
from loba_common.events import Events
from loba_common.moves import Move, Ready, Reenter
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots import easy, hard, normal

__all__ = ["choose"]


def choose(level: Level, rules: Rules, view: View, log: Events) -> Move:
    """A legal move for an awaited seat. The same arguments always give the same move."""
    if not view.my_turn:
        return Reenter(accept=True) if view.seat in view.offers else Ready()
    if level == "easy":
        return easy.move(rules, view)
    turn = hard.turn if level == "hard" else normal.turn
    return turn(rules, view, log).moves[0]
