"""What a player does, and is told, under `turn = sheet`."""

from collections.abc import Callable, Iterator
from functools import partial

from loba_client.model.actions import Action, action
from loba_client.model.play.selection import Selection
from loba_client.texts import Phrase
from loba_common.moves import Draw, EndTurn, Move, MoveTop
from loba_common.sheet_turn import may_discard
from loba_common.view import View


def sheet_actions(view: View, move: Callable[[Move], None]) -> Iterator[Action]:
    """Turning the card up goes by the draw's name, so the stock and its key work as ever."""
    starting = view.my_turn and view.phase == "draw"
    yield action("draw", partial(move, MoveTop("discard")), starting, "turn_up")
    yield action("bury", partial(move, MoveTop("bottom")), starting)
    yield action("take", partial(move, Draw("discard")), when=False)  # to say why not
    yield action("end_turn", partial(move, EndTurn()), view.my_turn and not starting)


def sheet_status(selection: Selection) -> Phrase | None:
    """None where the usual words hold."""
    view = selection.view
    if view.phase == "draw":
        return Phrase("status.move_top")
    if selection.cards:
        return None if may_discard(view) else Phrase("status.play_first")
    if may_discard(view):
        return Phrase("status.may_discard")
    return Phrase("status.play_or_end" if selection.suggestions else "status.end_turn")
