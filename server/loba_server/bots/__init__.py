"""The bots. Each gets its seat's view and the public events of the hand, and nothing else."""

from collections.abc import Sequence
from typing import get_args

from loba_common.advice import Level
from loba_common.arguments import mistake, one_of
from loba_common.events import Event
from loba_common.moves import Move
from loba_common.public import checked_rules, checked_view
from loba_common.rules import Rules
from loba_common.view import View
from loba_server.bots.levels.by_level import move_of

__all__ = ["choose"]

_EVENT_TYPES = frozenset(get_args(Event))


def choose(level: Level, rules: Rules, view: View, log: Sequence[Event]) -> Move:
    """A legal move for an awaited seat. The same arguments always give the same move."""
    one_of("level", level, get_args(Level))
    rules, view = checked_rules(rules), checked_view(view)
    if not isinstance(log, Sequence) or not _EVENT_TYPES.issuperset(map(type, log)):
        raise mistake("log", "the events of the hand, as in game.log", log)
    if not view.my_turn and view.seat not in view.waiting:
        whose = "a watcher" if view.seat is None else f"seat {view.seat}"
        raise ValueError(f"view must be that of a seat in game.awaited, not of {whose}")
    return move_of(level, rules, view, tuple(log))
