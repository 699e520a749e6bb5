"""The rules of Loba: pure, and replayable from a seed and the moves.

The names below are the package's public surface.
"""

from loba_common.moves import (
    AddSeat,
    Discard,
    Draw,
    EndTurn,
    LayOff,
    Move,
    MoveTop,
    PutDown,
    Ready,
    Reenter,
    Stop,
    Swap,
    Undo,
)
from loba_common.public import apply, legal_moves, new_game, view_of, with_options
from loba_common.refusal import Refusal
from loba_common.rules import PRESETS, Rules
from loba_common.view import View

__all__ = [
    "PRESETS",
    "AddSeat",
    "Discard",
    "Draw",
    "EndTurn",
    "LayOff",
    "Move",
    "MoveTop",
    "PutDown",
    "Ready",
    "Reenter",
    "Refusal",
    "Rules",
    "Stop",
    "Swap",
    "Undo",
    "View",
    "apply",
    "legal_moves",
    "new_game",
    "view_of",
    "with_options",
]
