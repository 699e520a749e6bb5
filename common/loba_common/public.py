"""The package's public functions: each checks its arguments, then calls the one of the same name.

Loba's own code, whose values are checked as they come off the wire, calls those directly.
"""

from collections.abc import Mapping

import msgspec

import loba_common.game
import loba_common.plays
import loba_common.rules
import loba_common.view
from loba_common.arguments import instance, mistake, whole_number
from loba_common.moves import AnyMove, Move
from loba_common.rules import MAX_SEATS, MIN_SEATS, Rules
from loba_common.state import Game
from loba_common.view import View


def new_game(rules: Rules, seats: int, seed: bytes) -> Game:
    """The first deal. The same rules, seed and moves always give the same game."""
    if not isinstance(seed, bytes | bytearray):
        raise mistake("seed", "bytes", seed)
    seats = whole_number("seats", seats)
    return loba_common.game.new_game(checked_rules(rules), seats, bytes(seed))


def apply(game: Game, seat: int, move: AnyMove) -> Game:
    """The game after a seat's move. An illegal move raises `Refusal`."""
    seat = _checked_seat(game, seat)
    if not isinstance(move, AnyMove):
        raise mistake("move", "a move, such as Draw('stock') or Ready()", move)
    return loba_common.game.apply(game, seat, move)


def view_of(game: Game, seat: int | None) -> View:
    """The game from a seat, or with `None` for a watcher."""
    seat = None if seat is None else _checked_seat(game, seat)
    return loba_common.view.view_of(_checked_game(game), seat)


def legal_moves(rules: Rules, view: View) -> list[Move]:
    """Every move that is open to the view's seat."""
    return loba_common.plays.legal_moves(checked_rules(rules), checked_view(view))


def with_options(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """The rules with some options changed. An unknown option or value raises `Refusal`."""
    if not isinstance(changes, Mapping):
        raise mistake("changes", "a mapping from option to value", changes)
    return loba_common.rules.with_options(checked_rules(rules), changes)


def checked_rules(rules: object) -> Rules:
    return instance("rules", rules, Rules, "a Rules, such as PRESETS['basic']")


def checked_view(view: object) -> View:
    """A server makes several views for every move, so one is checked where it is used."""
    instance("view", view, View, "a View, as view_of gives")
    try:
        checked = msgspec.convert(msgspec.to_builtins(view), View)
    except (TypeError, msgspec.ValidationError) as error:
        raise ValueError(f"view has a wrong field: {error}") from None
    count = len(checked.counts)
    whole_number("the length of view.counts", count, range(MIN_SEATS, MAX_SEATS + 1))
    for field, values in (("scores", checked.scores), ("out", checked.out)):
        if len(values) != count:
            raise mistake(f"view.{field}", f"{count} values", values, right_type=True)
    for field in ("seat", "turn", "dealer"):
        whole_number(f"view.{field}", getattr(checked, field) or 0, range(count))
    return checked


def _checked_game(game: object) -> Game:
    return instance("game", game, Game, "a game, as new_game or apply gives")


def _checked_seat(game: object, seat: object) -> int:
    return whole_number("seat", seat, range(len(_checked_game(game).scores)))
