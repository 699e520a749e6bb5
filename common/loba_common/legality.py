"""Whether a seat may make a move. It needs only the seat's view, so clients can ask too."""

from loba_common import sheet_turn
from loba_common.cards import JOKER, Cards, without
from loba_common.melds import Meld, Seat, kind_of, laid_off, swapped
from loba_common.moves import (
    Discard,
    Draw,
    EndTurn,
    LayOff,
    Move,
    MoveTop,
    Play,
    PutDown,
    Ready,
    Reenter,
    Swap,
    TurnMove,
    Undo,
    cards_of,
)
from loba_common.refusal import Refusal
from loba_common.rules import Rules
from loba_common.state import replaced
from loba_common.view import View


def check(rules: Rules, view: View, move: Move) -> None:
    """Refuse the move, with the reason, unless it is legal."""
    match move:
        case PutDown() | LayOff() | Swap():
            after_play(rules, view, move)
        case Draw():
            _check_turn(rules, view, move, drawing=True)
            if move.source == "discard" and rules.take != "free":
                raise _take_refusal(rules)
        case Discard():
            _check_turn(rules, view, move, drawing=False)
            rest = without(view.hand, (move.card,))
            if move.card == JOKER and any(card != JOKER for card in rest):
                raise Refusal("joker_discard")
        case MoveTop() | EndTurn():
            _check_turn(rules, view, move, drawing=isinstance(move, MoveTop))
        case Undo():
            _check_turn(rules, view, move, drawing=view.phase == "draw")
            if not view.can_undo:
                raise Refusal("nothing_to_undo")
        case Ready() | Reenter():
            _check_answer(view, move)


def is_legal(rules: Rules, view: View, move: Move) -> bool:
    try:
        check(rules, view, move)
    except Refusal:
        return False
    return True


def after_play(rules: Rules, view: View, play: Play) -> tuple[Cards, tuple[Meld, ...]]:
    """The hand and the melds that a play leaves; refuses an illegal one."""
    _check_turn(rules, view, play, drawing=play.take)
    hand = view.hand
    if play.take:
        if rules.take == "meld" and isinstance(play, LayOff):
            raise _take_refusal(rules)
        if view.discard is None or view.discard not in cards_of(play):
            raise Refusal("take_unused")
        hand = (*hand, view.discard)
    hand = without(hand, cards_of(play))
    if isinstance(play, Swap):
        hand = (*hand, JOKER)
    if not isinstance(play, PutDown) and not view.has_melded:
        raise Refusal("meld_first")
    melds = melds_after(rules, view.melds, view.turn, play)
    if not may_leave(rules, hand):
        raise Refusal("keep_a_discard")
    return hand, melds


def melds_after(rules: Rules, melds: tuple[Meld, ...], seat: Seat, play: Play) -> tuple[Meld, ...]:
    if isinstance(play, PutDown):
        return (*melds, Meld(seat, kind_of(rules, play.cards), play.cards))
    if not 0 <= play.meld < len(melds):
        raise Refusal("no_such_meld")
    meld = melds[play.meld]
    if isinstance(play, Swap):
        cards = swapped(rules, meld, play.card)
    else:
        cards = laid_off(rules, meld, play.card, play.end)
    return replaced(melds, play.meld, Meld(meld.owner, meld.kind, cards))


def may_leave(rules: Rules, hand: Cards) -> bool:
    """Whether a play may leave this hand."""
    return bool(hand) or rules.last_discard == "optional"


def _take_refusal(rules: Rules) -> Refusal:
    return Refusal("take_to_meld" if rules.take == "meld" else "take_to_play")


def _check_turn(rules: Rules, view: View, move: TurnMove, *, drawing: bool) -> None:
    if view.phase not in ("draw", "play"):
        raise Refusal("hand_is_over")
    if view.turn != view.seat:
        raise Refusal("not_your_turn")
    sheet_turn.check(rules, view, move)
    if drawing != (view.phase == "draw"):
        raise Refusal("already_drew" if drawing else "draw_first")


def _check_answer(view: View, move: Ready | Reenter) -> None:
    if view.phase != "hand_over":
        raise Refusal("not_between_hands")
    if view.seat not in view.waiting:
        raise Refusal("not_awaited")
    if isinstance(move, Reenter) != (view.seat in view.offers):
        raise Refusal("no_offer" if isinstance(move, Reenter) else "answer_offer")
