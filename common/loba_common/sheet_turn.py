"""`turn = sheet`: all that differs in the rule sheet's turn, in which no hand gains a card."""

from msgspec.structs import replace

from loba_common import events
from loba_common.cards import JOKER
from loba_common.moves import Discard, Draw, EndTurn, MoveTop, Play, TurnMove, Undo
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_common.state import Game
from loba_common.view import View

BLOCKED_AFTER_IDLE_ROUNDS = 2


def check(rules: Rules, view: View, move: TurnMove) -> None:
    """For the seat on turn: refuse what only the other kind of turn allows."""
    if rules.turn != "sheet":
        if isinstance(move, MoveTop | EndTurn):
            raise Refusal("sheet_only")
    elif isinstance(move, Draw) or (isinstance(move, Play) and move.take):
        raise Refusal("nobody_draws")
    elif not isinstance(move, Undo) and isinstance(move, MoveTop) != (view.phase == "draw"):
        raise Refusal("top_first" if view.phase == "draw" else "top_moved")
    elif isinstance(move, Discard) and not may_discard(view):
        raise Refusal("play_first")


def may_discard(view: View) -> bool:
    # Nothing is ever taken, so only a play leaves something to undo.
    return view.can_undo or view.hand == (JOKER,)


def move_top(game: Game, move: MoveTop) -> Game:
    rest, card = game.stock[:-1], game.stock[-1]
    told: events.Event
    if move.to == "discard":
        game = replace(game, stock=rest, discards=(*game.discards, card))
        told = events.Flipped(game.turn, card)
    else:
        game, told = replace(game, stock=(card, *rest)), events.Buried(game.turn)
    return replace(game, phase="play", events=(*game.events, told))


def without_discard(game: Game) -> Game:
    idle_turns = 0 if game.undo_to else game.idle_turns + 1
    return replace(game, idle_turns=idle_turns, events=(events.EndedTurn(game.turn),))


def is_stuck(game: Game) -> bool:
    return game.idle_turns >= BLOCKED_AFTER_IDLE_ROUNDS * len(game.seats_in)
